#include <doctest/doctest.h>

#include <vector>

#include <tare/report/units.hpp>
#include <tare/support/number.hpp>
#include <tare/support/text.hpp>

namespace tare {

TEST_CASE("numbers read as people type them") {
  for (const char* million :
       {"1000000", "1e6", "1E6", "1M", "1 M", "1000k", "+1e6", "10^6", "0.001G"}) {
    CAPTURE(million);
    CHECK(parse_number(million) == 1'000'000);
  }
  CHECK(parse_number("4Ki") == 4096);
  CHECK(parse_number("1.5Mi") == 1'572'864);
  CHECK(parse_number("1.1k") == 1100);
  CHECK(parse_number("2^62") == 4'611'686'018'427'387'904);
  CHECK(parse_number("9007199254740993") == 9'007'199'254'740'993);
  CHECK(parse_number("-0.25") == -0.25);
}

TEST_CASE("text that is not wholly a number is refused by name") {
  for (const std::string bad : {"", "k", "4x", "1e", "1m", "4KiB", "0x10", "1_000", "1 000", "nan",
                                "inf", "2^", "2^2^2", "-2^2", "1e999", "2^9999", "+-1"}) {
    CAPTURE(bad);
    CHECK_THROWS_WITH_AS(parse_number(bad), doctest::Contains(text::in_quotes(bad).c_str()),
                         input_error);
  }
}

TEST_CASE("ranges add or multiply, and include their end") {
  using numbers = std::vector<number>;
  CHECK(parse_range("32:1024:*2") == numbers{32, 64, 128, 256, 512, 1024});
  CHECK(parse_range("1:1e3:*10") == numbers{1, 10, 100, 1000});
  CHECK(parse_range("1:8:+3") == numbers{1, 4, 7});
  CHECK(parse_range("2 : 4") == numbers{2, 3, 4});
  CHECK(parse_range("0:0.3:+0.1").size() == 4);
  for (const std::string bad :
       {"1:8:+0", "1:8:*1", "0:8:*2", "8:1", "1:8:-1", "1:2:3:4", "1:1e8"}) {
    CHECK_THROWS_WITH_AS(parse_range(bad), doctest::Contains(bad.c_str()), input_error);
  }
}

TEST_CASE("times have units, and a percentage needs its sign") {
  CHECK(parse_seconds("2s") == 2);
  CHECK(parse_seconds("1.5") == 1.5);
  CHECK(parse_seconds("250 ms") == 0.25);
  CHECK(parse_seconds("2min") == 120);
  CHECK_THROWS_AS(parse_seconds("0s"), input_error);
  CHECK_THROWS_AS(parse_seconds("2 days"), input_error);
  CHECK(parse_percent("0.5%") == 0.005);
  CHECK_THROWS_AS(parse_percent("0.5"), input_error);
}

TEST_CASE("units scale") {
  CHECK(text::time(640e-9) == "640 ns");
  CHECK(text::time(999.6e-9) == "1.00 µs");
  CHECK(text::time(0.04321) == "43.2 ms");
  CHECK(text::time(5000) == "5000 s");
  CHECK(text::bytes(3 << 20) == "3.00 MiB");
  CHECK(text::count(1 << 20) == "2^20");
  CHECK(text::count(1'000'000) == "1000000");
  CHECK(text::width("2.50 µs") == 7);
  CHECK(tare::report::text_in("item/s", 7.150232e11) == "715 Gitem/s");
  CHECK(tare::report::text_in("FLOP/s", 2.25e15) == "2.25 PFLOP/s");
}

TEST_CASE("large numbers take a prefix in place of an exponent") {
  CHECK(text::prefixed(7.150232e11, 3) == "715 G");
  CHECK(text::prefixed(-7.150232e11, 7) == "-715.0232 G");
  CHECK(text::prefixed(202507.53, 7) == "202507.5");
  CHECK(text::prefixed(12345.6, 3) == "12300");
  CHECK(text::prefixed(999'999.9, 3) == "1 M");
  CHECK(text::prefixed(999.96e6, 3) == "1 G");
  CHECK(text::prefixed(0.25, 3) == "0.25");
  CHECK(text::prefixed(9.9999e20, 3) == "1 Z");
  CHECK(text::prefixed(1e300, 3) == "1e+300");
}

}  // namespace tare
