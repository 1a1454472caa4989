// The one source file of tare::main.

#include <tare/main.hpp>
