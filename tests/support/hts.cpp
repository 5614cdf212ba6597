#include "hts.hpp"

#include <htslib/tbx.h>
#include <htslib/vcf.h>

#include <memory>
#include <stdexcept>

#include "compression.hpp"
#include "files.hpp"

namespace windrow::test {
namespace {

using File = std::unique_ptr<htsFile, int (*)(htsFile*)>;

void check(bool succeeded, const std::string& action) {
  if (!succeeded) throw std::runtime_error("htslib cannot " + action);
}

File open_file(const std::string& path, const char* mode) {
  File file(hts_open(path.c_str(), mode), hts_close);
  check(file != nullptr, "open " + path);
  return file;
}

}  // namespace

std::string to_bcf(std::string_view vcf_text) {
  const TempDir dir;
  const File in = open_file(dir.write("in.vcf", vcf_text), "r");
  File out = open_file(dir.path("out.bcf"), "wb0");
  const std::unique_ptr<bcf_hdr_t, void (*)(bcf_hdr_t*)> header(bcf_hdr_read(in.get()),
                                                                bcf_hdr_destroy);
  check(header && bcf_hdr_write(out.get(), header.get()) == 0, "copy the header");
  const std::unique_ptr<bcf1_t, void (*)(bcf1_t*)> record(bcf_init(), bcf_destroy);
  for (int status = 0; (status = bcf_read(in.get(), header.get(), record.get())) != -1;) {
    check(status == 0 && bcf_write(out.get(), header.get(), record.get()) == 0, "copy a record");
  }
  out.reset();
  return read_inflated(dir.path("out.bcf"));
}

std::string write_index(const std::string& path, IndexKind kind) {
  const int min_shift = kind == IndexKind::tbi ? 0 : kind == IndexKind::csi ? 14 : 8;
  const bool is_bcf = hts_get_format(open_file(path, "r").get())->format == bcf;
  const int status = is_bcf ? bcf_index_build(path.c_str(), min_shift)
                            : tbx_index_build(path.c_str(), min_shift, &tbx_conf_vcf);
  check(status == 0, "index " + path);
  return path + (kind == IndexKind::tbi ? ".tbi" : ".csi");
}

}  // namespace windrow::test
