find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)

# The static htslib leaves out curl and TLS, whose loading takes longer than a small scan.
find_library(HTS_LIBRARY NAMES libhts.a hts REQUIRED)
set(hts_libraries ${HTS_LIBRARY})
if(HTS_LIBRARY MATCHES "\\.a$")
  foreach(name htscodecs bz2 lzma)
    find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
    list(APPEND hts_libraries ${${name}_LIBRARY})
  endforeach()
endif()

add_library(windrow_library STATIC
  cate/mk_job.cpp cate/outgroup_track.cpp
  coding/alignment_genes.cpp coding/codon_changes.cpp coding/gene.cpp coding/gene_counts.cpp
  coding/genetic_code.cpp coding/mk.cpp coding/mk_statistics.cpp coding/reference_check.cpp
  coding/site_class.cpp coding/transcripts.cpp coding/variant_genes.cpp
  cate/cate.cpp cate/context.cpp cate/ehh_job.cpp cate/fasta_jobs.cpp cate/fst_job.cpp
  cate/haplotype_job.cpp cate/haplotype_spans.cpp cate/list_jobs.cpp cate/neutrality_job.cpp
  cate/parameter_template.cpp cate/parameters.cpp cate/source.cpp cate/split_job.cpp
  cate/tables.cpp cate/vcf_lines.cpp cate/window_job.cpp cate/windows.cpp
  core/number_format.cpp core/suggest.cpp core/thread_pool.cpp
  cpu/alignment_sites.cpp cpu/bcf_format.cpp cpu/cpu_decoder.cpp cpu/group_masks.cpp
  cpu/haplotype_sites.cpp cpu/record_format.cpp cpu/simd.cpp cpu/site_assembler.cpp
  cpu/vcf_format.cpp
  decode/batch_builder.cpp decode/site_batch.cpp
  haplotype/ehh.cpp haplotype/flanks.cpp haplotype/garud.cpp haplotype/ihh.cpp haplotype/job.cpp
  haplotype/matrix.cpp haplotype/reader.cpp haplotype/score_spool.cpp haplotype/score_tables.cpp
  haplotype/scorer.cpp haplotype/strip.cpp haplotype/tape.cpp io/genetic_map.cpp
  io/alignment.cpp io/annotation.cpp io/bgzf.cpp io/callable_mask.cpp io/chunk_source.cpp
  io/coordinates.cpp io/delimited.cpp io/fasta.cpp io/file.cpp io/gzip_stream.cpp io/header.cpp
  io/index.cpp io/index_file.cpp io/inflate_repetitive.cpp
  io/output_file.cpp io/populations.cpp io/raw_chunk.cpp
  io/record_probe.cpp io/region_lines.cpp io/regions.cpp io/side_file.cpp io/text_file.cpp
  io/vcf_header.cpp
  kernels/line_reports.cpp kernels/text_blocks.cpp
  scan/base_windows.cpp scan/catalogue.cpp scan/columns.cpp scan/denominator.cpp scan/findings.cpp
  scan/ledger.cpp scan/neutrality.cpp scan/region_windows.cpp scan/scan.cpp scan/selection.cpp
  scan/snp_windows.cpp scan/table_writer.cpp scan/window_engine.cpp scan/windows.cpp
  sites/back_ends.cpp sites/chunk_sizer.cpp sites/cohort.cpp sites/devices.cpp
  sites/site_reader.cpp sites/stitcher.cpp
  sums/all_pairs.cpp sums/segments.cpp)
windrow_batch_by_folder(windrow_library)
# It includes itself once for each instruction set.
set_source_files_properties(cpu/simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(windrow::windrow ALIAS windrow_library)
set_target_properties(windrow_library PROPERTIES OUTPUT_NAME windrow)
target_compile_features(windrow_library PUBLIC cxx_std_20)
target_include_directories(windrow_library PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_link_libraries(windrow_library PRIVATE
  ${hts_libraries} ${DEFLATE_LIBRARY} ${ISAL_LIBRARY} ZLIB::ZLIB fmt::fmt PkgConfig::HWY Threads::Threads
  ${CMAKE_DL_LIBS})
if(WINDROW_FUZZ)
  target_compile_options(windrow_library PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()

# For the program and the tests, which also use the headers under src.
add_library(windrow_internal INTERFACE)
target_include_directories(windrow_internal INTERFACE .)
target_link_libraries(windrow_internal INTERFACE windrow::windrow fmt::fmt)

add_subdirectory(cuda)
add_subdirectory(cli)
