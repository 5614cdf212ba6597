#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/notices.hpp"
#include "exec/executor.hpp"
#include "source/chunk_sizer.hpp"
#include "source/consumer.hpp"
#include "source/input.hpp"
#include "source/shared_decoding.hpp"
#include "source/view.hpp"
#include "source/view_reader.hpp"

namespace windrow {

/// A consumer of batches, and the view of the inputs that they are to be decoded by.
struct Reader {
  View* view;
  const BatchConsumer* consumer;
  /// If this is not null, the reader's first Error goes there, and the others read on without it.
  /// The first reader must not have one.
  std::exception_ptr* failure = nullptr;
};

/// Reads the input files once, as one sequence of sites, for any number of readers. Every analysis
/// gets its genotypes from here. Chunks are decoded in parallel, on the CPU or a GPU as the
/// executor decides. The readers share the reading, the inflating and the search for lines, and
/// those with the same rules share the counting too.
class Source {
 public:
  /// Checks that the inputs exist, and reads the first header. A GPU that the run demands is
  /// started first, unless `may_use_gpu` is false. A path that is among `feeds` stands for those
  /// arrays. Throws Error.
  Source(std::vector<std::string> paths, Executor& executor, Notices& notices,
         bool may_use_gpu = true, GenotypeFeeds feeds = {});

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] const Header& first_header() const { return first_file_->header; }

  /// Makes `read` take only the inputs from number `first` up to `end`.
  void keep_to(std::size_t first, std::size_t end);

  /// Gives each consumer its batches. It can be called once.
  void read(std::span<const Reader> readers);

  /// Whether `read` used an index to go straight to the wanted parts of the first input.
  [[nodiscard]] bool skipped_opening() const { return skipped_opening_; }

  /// The contigs that an index shows to have records, whether they were read or not, with their
  /// lengths or 0.
  [[nodiscard]] const std::map<std::string, std::int64_t>& indexed_contigs() const {
    return indexed_contigs_;
  }

  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// The part of the text that a GPU decoded.
  [[nodiscard]] std::uint64_t gpu_text_bytes() const { return gpu_text_bytes_; }

 private:
  /// One file as each reader decodes it, in the order of the readers.
  using Inputs = std::vector<std::shared_ptr<const Input>>;

  /// A chunk and what each reader made of it or, without a chunk, the end of an input.
  struct Step {
    Inputs inputs;
    std::shared_ptr<const RawChunk> chunk;
    std::vector<ProcessedChunk> processed;
    /// For each reader, the Error that has ended its reading or that this chunk gave it, if any.
    std::vector<std::exception_ptr> failures{};
    std::vector<ReaderGroup> groups{};
  };

  [[nodiscard]] Progress starting_progress(std::span<const std::string> paths) const;
  [[nodiscard]] std::shared_ptr<InputFile> open(const std::string& path) const;
  void open_next(const std::shared_ptr<InputFile>& file);
  void use_index(InputFile& file, const std::string& path);
  [[nodiscard]] bool suits_gpu(const Inputs& inputs) const;
  bool submit_next(OrderedTasks<Step>& steps);
  void decode(Step& step, bool urgent);
  void take(Step step);
  void observe(const Step& step);
  void explain_back_end(const Inputs& inputs);
  void consider_gpu();
  void report_progress();

  const std::vector<std::string> paths_;
  const GenotypeFeeds feeds_;
  Executor& executor_;
  Notices& notices_;
  const bool may_use_gpu_;
  Progress progress_;
  CpuPace pace_;  ///< In bytes of text.
  std::shared_ptr<InputFile> first_file_;
  std::size_t next_path_ = 0;
  std::size_t end_path_;
  std::map<std::string, std::int64_t> indexed_contigs_;
  std::uint64_t gpu_text_bytes_ = 0;
  bool skipped_opening_ = false;

  // These are used only during `read`.
  std::vector<ViewReader*> readers_;
  std::vector<std::exception_ptr*> failures_;  ///< As in Reader.
  Inputs cutting_;  ///< The file that chunks are being cut from. Empty between two files.
  std::vector<ReaderGroup> groups_;  ///< For that file.
  std::size_t gpu_chunk_scale_ = 1;
  std::optional<ChunkSizer> sizer_;
  std::string sizer_kind_;  ///< The kind of input that the sizer has learnt from.
};

}  // namespace windrow
