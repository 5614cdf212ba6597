#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "windrow/error.hpp"

namespace windrow::test {

inline testing::AssertionResult refuses(const std::function<void()>& action,
                                        std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace windrow::test

/// Expects an Error whose message holds `words`.
#define EXPECT_REFUSAL(statement, words) \
  EXPECT_TRUE(::windrow::test::refuses([&] { statement; }, words))
