#pragma once

#include <string>
#include <string_view>

/// Files written by htslib, as bcftools and tabix would write them.
namespace windrow::test {

/// The bytes of a BCF file before compression. The header must declare every contig and key.
std::string to_bcf(std::string_view vcf_text);

/// `fine_csi` has bins of 256 bases in place of 16,384, as suits tiny contigs.
enum class IndexKind { tbi, csi, fine_csi };

/// Indexes a BGZF VCF or BCF (which takes no `tbi`) and returns the index's path.
std::string write_index(const std::string& path, IndexKind kind);

}  // namespace windrow::test
