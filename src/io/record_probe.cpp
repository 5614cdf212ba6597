#include "io/record_probe.hpp"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/kstring.h>
#include <htslib/vcf.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "core/host_device.hpp"
#include "core/text.hpp"
#include "io/index_file.hpp"

namespace windrow {

void require_fit(bool fits) {
  if (!fits) throw UnusableIndex("does not match the file");
}

struct RecordProbe::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    ks_free(&line);
    if (header != nullptr) bcf_hdr_destroy(header);
    if (file != nullptr) hts_close(file);
  }

  /// htslib gets a descriptor because it would take some names for URLs.
  void open(const std::string& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat status {};
    require_fit(::fstat(descriptor, &status) == 0);
    file_bytes = static_cast<std::uint64_t>(status.st_size);
    hFILE* const stream = hdopen(descriptor, "r");
    require_fit(stream != nullptr);
    file = hts_hopen(stream, "", "r");
    if (file == nullptr) hclose_abruptly(stream);
    require_fit(file != nullptr && file->format.compression == bgzf &&
                (file->format.format == vcf || file->format.format == bcf));
    blocks = file->fp.bgzf;
  }

  /// The next byte, or -1 at the end of the data.
  int peek() const {
    const int byte = bgzf_peek(blocks);
    require_fit(byte >= -1);
    return byte;
  }

  void read(void* into, std::size_t size) const {
    require_fit(bgzf_read(blocks, into, size) == static_cast<ssize_t>(size));
  }

  std::string_view read_line() {
    require_fit(bgzf_getline(blocks, '\n', &line) >= 0);
    return {line.s, line.l};
  }

  Record read_vcf_record() {
    std::string_view rest = read_line();
    Record record{text::take_until(rest, '\t')};
    const auto position = text::to_number<std::int64_t>(text::take_until(rest, '\t'));
    require_fit(position && !rest.empty());
    record.position = position.value_or(0);
    return record;
  }

  /// A record begins with its two lengths, its contig and its position from 0 (VCF 4.5, 6.3.1).
  Record read_bcf_record() const {
    constexpr std::uint32_t kFixedBytes = 24;
    std::array<char, 4096> bytes{};
    read(bytes.data(), 16);
    const std::uint64_t shared = load<std::uint32_t>(bytes.data());
    const Record record{name_of(load<std::int32_t>(&bytes[8])),
                        std::int64_t{load<std::int32_t>(&bytes[12])} + 1};
    require_fit(shared >= kFixedBytes);
    for (std::uint64_t left = shared - 8 + load<std::uint32_t>(&bytes[4]); left > 0;) {
      const std::size_t size = std::min<std::uint64_t>(left, bytes.size());
      read(bytes.data(), size);
      left -= size;
    }
    return record;
  }

  [[nodiscard]] std::string_view name_of(std::int32_t number) const {
    require_fit(number >= 0 && number < header->n[BCF_DT_CTG]);
    const char* const name = bcf_hdr_id2name(header, number);
    require_fit(name != nullptr);
    return name;
  }

  htsFile* file = nullptr;
  BGZF* blocks = nullptr;
  bcf_hdr_t* header = nullptr;  ///< Null for VCF.
  kstring_t line = KS_INITIALIZE;
  std::uint64_t file_bytes = 0;
};

RecordProbe::RecordProbe(const std::string& path) : state_(std::make_unique<State>()) {
  constexpr int kCacheBytes = 1 << 20;
  hts_set_log_level(HTS_LOG_OFF);
  state_->open(path);
  // A file without its end marker is left to the full reading, which refuses it.
  require_fit(bgzf_check_EOF(state_->blocks) == 1);
  bgzf_set_cache_size(state_->blocks, kCacheBytes);
  if (state_->file->format.format == bcf) {
    state_->header = bcf_hdr_read(state_->file);
    require_fit(state_->header != nullptr);
  } else {
    while (state_->peek() == '#') state_->read_line();
  }
}

RecordProbe::~RecordProbe() = default;

std::string_view RecordProbe::contig_name(std::int32_t number) const {
  return state_->header != nullptr ? state_->name_of(number) : std::string_view();
}

void RecordProbe::seek(std::uint64_t offset) {
  require_fit(offset >> 16U <= state_->file_bytes);
  // Arriving by way of the byte before shows that the block is that long, and that a line ends.
  const bool inside_block = (offset & 0xFFFFU) != 0;
  const auto start = static_cast<std::int64_t>(inside_block ? offset - 1 : offset);
  require_fit(bgzf_seek(state_->blocks, start, SEEK_SET) == 0);
  if (inside_block) {
    char before = 0;
    state_->read(&before, 1);
    require_fit(before == '\n' || state_->header != nullptr || state_->peek() < 0);
  }
}

std::uint64_t RecordProbe::tell() {
  state_->peek();
  return static_cast<std::uint64_t>(bgzf_tell(state_->blocks));
}

std::optional<RecordProbe::Record> RecordProbe::next() {
  if (state_->peek() < 0) return std::nullopt;
  return state_->header != nullptr ? state_->read_bcf_record() : state_->read_vcf_record();
}

}  // namespace windrow
