// The order of the GPU's stages in decoding a chunk, with the host's bookkeeping between them.

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text_buffer.hpp"
#include "cuda/device_rows.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "source/gpu/gpu_decoder.hpp"
#include "source/gpu/line_reports.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

void download_text(GpuWorkspace& workspace, std::string& to, const char* from, std::size_t bytes) {
  to.resize(bytes);
  workspace.download(to.data(), from, bytes);
}

/// One job's lines on the device, and what the host learns of them.
struct CountedLines {
  LineTable table{};
  PlaneTable planes;
  std::optional<SnpTable> snps;
  std::vector<LineReport> reports;
  std::vector<SnpReport> snp_reports;
  LineCounters counters{};
  IndexRange interior{};
  LaterReports later;
  std::string names;
  DecodedChunk decoded;
};

/// Queues the counting, whose reports are in `lines` after the workspace's next wait.
void queue_counting(GpuWorkspace& workspace, const DeviceText& text, const DecodeContext& context,
                    CountedLines& lines) {
  lines.planes = start_planes(workspace, text, context);
  lines.table = count_lines(workspace, text, context, lines.planes);
  if (keeps_records_apart(context.rules.planes))
    finish_planes(workspace, lines.table, lines.planes);
  workspace.download(lines.reports, lines.table.reports, lines.table.lines);
  workspace.download(&lines.counters, lines.table.counters, 1);
}

/// Queues what depends on the reports: the sites within a longer REF, the last rows of SNPs, and
/// the text at both ends.
void queue_ends(GpuWorkspace& workspace, const DeviceText& text, const BlockLayout& layout,
                const DecodeContext& context, CountedLines& lines) {
  DecodedChunk& decoded = lines.decoded;
  decoded.by_gpu = true;
  decoded.blocks = layout.range;
  decoded.text_bytes = layout.text_bytes;
  const IndexRange interior = lines.interior = interior_of(lines.reports);
  decoded.lines = interior.end - interior.begin;
  const std::uint64_t begin =
      decoded.lines > 0 ? lines.reports[interior.begin].start : decoded.text_bytes;
  const std::uint64_t end =
      decoded.lines > 0 ? lines.reports[interior.end].start : decoded.text_bytes;
  std::optional<std::vector<LaterSite>> later_sites = list_later_sites(lines.reports, interior);
  decoded.declined = !later_sites;
  if (decoded.declined) return;
  lines.later.sites = std::move(*later_sites);
  const DeviceLaterSites later = count_later_sites(workspace, lines.table, lines.later);
  if (context.rules.planes == PlaneUse::snps) {
    lines.snps = finish_snp_rows(workspace, lines.table, lines.planes, later, context);
    lines.planes.bits = lines.snps->bits;
    workspace.download(lines.snp_reports, lines.snps->reports, lines.snps->rows);
  }
  download_text(workspace, decoded.lead, text.text, begin);
  download_text(workspace, decoded.trail, text.text + end, decoded.text_bytes - end);
  download_text(workspace, lines.names, lines.table.names,
                std::min(lines.counters.name_bytes, lines.table.name_room));
}

/// Gives a batch its SNPs and depths. Returns false if the chunk is declined.
bool add_snps(GpuWorkspace& workspace, const DecodeContext& context, const CountedLines& lines,
              SiteBatch& batch) {
  if (!index_snps(lines.snp_reports, context.planes.words(), batch)) return false;
  const auto may_have_depths = [](const SnpReport& report) { return report.may_have_depths; };
  return !context.rules.sums_depths ||
         std::none_of(lines.snp_reports.begin(), lines.snp_reports.end(), may_have_depths) ||
         sum_depths(workspace, lines.table, *lines.snps, batch);
}

/// Fills in the interior. Returns false if the chunk is declined.
bool index_interior(GpuWorkspace& workspace, const DecodeContext& context, CountedLines& lines) {
  DecodedChunk& decoded = lines.decoded;
  if (decoded.declined) return false;
  if (decoded.lines == 0) return true;
  std::optional<SiteBatch> batch =
      index_sites(lines.reports, lines.interior, lines.names, context, lines.later);
  if (!batch || (lines.snps && !add_snps(workspace, context, lines, *batch))) return false;
  const std::size_t rows = lines.reports.size() + lines.later.sites.size();
  batch->device = std::make_unique<CudaRows>(
      workspace, CudaRows::Arrays{
                     lines.table.counts, reinterpret_cast<const std::uint64_t*>(lines.planes.bits),
                     rows, context.rules.groups, context.planes.words(), lines.planes.row_planes});
  decoded.interior = std::move(*batch);
  decoded.working_bytes =
      working_bytes(rows, context) + lines.reports.size() * (sizeof(LineReport) + sizeof(VcfHead));
  return true;
}

}  // namespace

void decode_on_gpu(GpuContext& gpu, const RawChunk& chunk, std::span<const DecodeJob> jobs,
                   std::size_t scale, const DecodedSink& take) {
  WorkspaceLease lease(gpu);
  GpuWorkspace& workspace = *lease;
  workspace.expect_chunks(scale);
  const std::size_t loaded = chunk.load_size();
  char* staged = workspace.stage(loaded);

  const std::optional<BlockLayout> layout = load_blocks(chunk, staged);
  // Offsets within a line have 32 bits.
  if (!layout || layout->text_bytes > limits::kLineBytes) return;

  std::vector<CountedLines> counted(jobs.size());
  std::optional<DeviceText> text;
  {
    StreamLease stream(workspace, StreamLease::Length::lengthy);
    char* bytes = chunk.compressed ? workspace.allocate<char>(loaded + kTextPadding)
                                   : workspace.allocate_text(loaded + kTextPadding);
    check(cudaMemcpyAsync(bytes, staged, loaded, cudaMemcpyHostToDevice, workspace.stream()));
    text = make_text(workspace, bytes, chunk.compressed, *layout, jobs[0].context->samples.size());
    if (!text) return;
    for (std::size_t job = 0; job < jobs.size(); ++job)
      queue_counting(workspace, *text, *jobs[job].context, counted[job]);
    stream.finish();
  }
  {
    StreamLease stream(workspace, StreamLease::Length::brief);
    for (std::size_t job = 0; job < jobs.size(); ++job)
      queue_ends(workspace, *text, *layout, *jobs[job].context, counted[job]);
    stream.finish();
  }
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (index_interior(workspace, *jobs[job].context, counted[job]))
      take(job, std::move(counted[job].decoded));
  }
}

}  // namespace windrow
