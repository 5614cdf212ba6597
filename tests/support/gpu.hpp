#pragma once

#include <gtest/gtest.h>

#include "windrow/devices.hpp"

#define REQUIRE_GPU()                                                  \
  if (const auto machine = ::windrow::devices(); machine.gpus.empty()) \
  GTEST_SKIP() << "No GPU: " << machine.no_gpu_reason
