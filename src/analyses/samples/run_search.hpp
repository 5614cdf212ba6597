#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "analyses/samples/run_finder.hpp"
#include "analyses/samples/run_kernels.hpp"
#include "exec/thread_pool.hpp"
#include "windrow/matrix.hpp"

namespace windrow::by_sample {

/// Finds the runs of all samples along one contig after another. Its functions are for the calling
/// thread, and give the work to the pool or to a GPU.
class RunSearch {
 public:
  /// The next SNPs of the contig.
  using Piece = std::variant<SnpRows, DeviceSnps>;

  /// The last two arguments must outlive it.
  RunSearch(const RohRequest& request, const SampleSlots& samples, ThreadPool& pool);

  void add(Piece piece);

  /// Returns the contig's runs, by sample and start, and is then ready for another.
  std::vector<HomozygousRun> end_contig();

 private:
  void advance_on_cpu();
  void start_queued();
  void finish_queued();
  void advance_on_gpu(const DeviceSnps& snps);

  const SampleSlots& samples_;
  ThreadPool& pool_;
  RunModel model_;
  std::vector<Transition> transitions_;
  std::vector<RunFinder> finders_;
  std::vector<HomozygousRun> runs_;

  // Either the finders share the rows that wait here, each on a worker...
  std::vector<SnpRows> waiting_;
  std::size_t waiting_bytes_ = 0;
  // ...or one worker takes the queued pieces in order, while the calling thread goes on. Those are
  // the pieces on a GPU, and the few SNPs between them.
  std::vector<Piece> queued_;
  OrderedTasks<void> walking_;
};

}  // namespace windrow::by_sample
