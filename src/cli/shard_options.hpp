#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cli/job.hpp"
#include "cli/option.hpp"
#include "windrow/shards.hpp"

namespace windrow::cli {

struct ShardOptions {
  std::optional<std::int64_t> shard_bp;  ///< Unset: the job is not split.
  std::size_t number = 0;                ///< 0: list the shards.
};

/// --split and --shard.
void add_shard_options(OptionSet& options, ShardOptions& shards);

/// Lists the shards of `work`, or runs one, in place of the command's own run.
void run_split_job(const JobOptions& options, const ShardOptions& shards, ShardedJob work);

}  // namespace windrow::cli
