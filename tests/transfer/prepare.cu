// Workloads that are given their members in code refuse what the command line refuses.

#include <doctest/doctest.h>

#include <tare/workloads/conv2d.cuh>
#include <tare/workloads/saxpy.cuh>
#include <tare/workloads/vector_rand.cuh>
#include <tare/workloads/vector_seq.cuh>

using namespace tare::workloads;

TEST_CASE("prepare refuses the repeats at which a float overflows") {
  CHECK_NOTHROW(vector_seq{{.repeats = 800}}.prepare());
  CHECK_THROWS_WITH_AS(vector_seq{{.repeats = 801}}.prepare(),
                       "801 does not fit: repeats runs from 1 to 800", tare::input_error);
  CHECK_THROWS_AS(vector_rand{{.repeats = 801}}.prepare(), tare::input_error);
  CHECK_NOTHROW(saxpy{.repeats = 801}.prepare());
}

TEST_CASE("prepare refuses empty extents and impossible launches") {
  CHECK_THROWS_AS(saxpy{.n = 0}.prepare(), tare::input_error);
  CHECK_THROWS_AS(saxpy{.repeats = 0}.prepare(), tare::input_error);
  CHECK_THROWS_AS(vector_seq{.threads = 1025}.prepare(), tare::input_error);
  CHECK_THROWS_AS(vector_seq{.blocks = 0}.prepare(), tare::input_error);
  CHECK_THROWS_AS(vector_rand{.window = 0}.prepare(), tare::input_error);
  conv2d matrix;
  matrix.cols = 0;
  CHECK_THROWS_AS(matrix.prepare(), tare::input_error);
}
