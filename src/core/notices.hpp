#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace windrow {

/// Passes notices on to the caller of a job, each topic once.
class Notices {
 public:
  explicit Notices(std::function<void(std::string_view)> listener)
      : listener_(std::move(listener)) {}

  void say(std::string_view text) const {
    if (listener_) listener_(text);
  }

  /// Says `text` unless `topic` has come up before, as it may for each of hundreds of files.
  void say_once(std::string topic, std::string_view text) {
    if (topics_.insert(std::move(topic)).second) say(text);
  }

 private:
  std::function<void(std::string_view)> listener_;
  std::set<std::string> topics_;
};

}  // namespace windrow
