#!/usr/bin/env bash
# Makes the inputs of docs/benchmarks.md and measures its figures.
set -euo pipefail

parts=(chromosome tenth raw shapes ten all-sites bcf growth counts matrix cate series simulate null)
if (($# < 5)); then
  echo "Usage: $0 BUILD WORK SLICE.vcf.gz RAW_SLICE.vcf.gz PANEL [PART...]" >&2
  echo "Parts: ${parts[*]} (the default), genome and haplo. Inputs are kept in WORK." >&2
  exit 2
fi
here=$(dirname "${BASH_SOURCE[0]}")
build=$1 work=$2 slice=$3 raw_slice=$4 panel=$5
shift 5
(($# > 0)) || set -- "${parts[@]}"
mkdir -p "$work"
five=(--pops "$panel" --pop-column super_pop --stats all)
ours=cpu,cuda,auto,steady

# generate FILE SCRIPT ARGUMENT...: unless FILE is there.
generate() {
  [[ -f $work/$1 ]] || python3 -B "$here/../generators/$2" "${@:3}" "$work/$1"
}

chromosome() {
  generate "chr$1.vcf.gz" grow_vcf.py --records 1100000 --contig "$1" "$slice"
}

tenth() {
  generate short.vcf.gz grow_vcf.py --records 110000 "$slice"
}

genome() {
  [[ -f $work/genome/chr22.vcf.gz ]] && return
  mkdir -p "$work/genome"
  "$build/grow_genome" "$slice" "$work/genome"
}

# timed TITLE COMMAND...
timed() {
  /usr/bin/time -f "$1: %e s, %M kB" "${@:2}"
}

# script NAME ARGUMENT...
script() {
  printf '\n## %s\n\n' "$1"
  python3 -B "$here/$1.py" "${@:2}"
}

# measure TITLE ROWS ARGUMENT...
measure() {
  printf '\n## %s\n\n' "$1"
  python3 -B "$here/compare.py" --build "$build" --rows "$2" "${@:3}"
}

for part in "$@"; do
  case $part in
    chromosome)
      chromosome 1
      measure Chromosome "inflate,$ours,plink2" "$work/chr1.vcf.gz" -- "${five[@]}"
      ;;
    tenth)
      tenth
      measure "A tenth of the chromosome" inflate,cpu,plink2,bcftools,vcftools "$work/short.vcf.gz" -- "${five[@]}"
      ;;
    raw)
      generate raw.vcf.gz grow_vcf.py --records 40000 "$raw_slice"
      measure "Raw calls" "inflate,$ours,plink2" "$work/raw.vcf.gz" -- "${five[@]}" --keep-filtered
      ;;
    shapes)
      chromosome 1
      awk 'BEGIN { for (i = 0; i < 55000; i++) { start = i * 7919 * 653 % 35600000
             printf "1\t%d\t%d\tgene%d\n", start, start + 1000 + i * 104729 % 59000, i } }' >"$work/genes.bed"
      sort -k2,2n "$work/genes.bed" >"$work/sorted.bed"
      measure "26 populations" $ours "$work/chr1.vcf.gz" -- --pops "$panel" --pop-column pop --stats all
      measure "100 kb every 1 kb" $ours "$work/chr1.vcf.gz" -- "${five[@]}" --window 100kb --step 1kb
      measure "55,000 genes, sorted" $ours "$work/chr1.vcf.gz" -- "${five[@]}" --regions "$work/sorted.bed"
      measure "55,000 genes, shuffled" $ours "$work/chr1.vcf.gz" -- "${five[@]}" --regions "$work/genes.bed"
      ;;
    ten)
      for number in {1..10}; do chromosome "$number"; done
      measure "Ten chromosomes" "inflate,$ours" --repeat 3 "$work"/chr{1..10}.vcf.gz -- "${five[@]}"
      ;;
    all-sites)
      generate all_sites.vcf.gz make_all_sites.py
      measure "All sites" inflate,cpu,bcftools "$work/all_sites.vcf.gz" -- --stats all
      ;;
    bcf)
      chromosome 1
      [[ -f $work/chr1.bcf ]] || bcftools view -Ob --threads "$(nproc)" -o "$work/chr1.bcf" "$work/chr1.vcf.gz"
      measure "Chromosome as BCF" inflate,cpu "$work/chr1.bcf" -- "${five[@]}"
      ;;
    growth)
      tenth
      for n in 1 10; do
        generate "samples$n.vcf.gz" grow_vcf.py --records 22000 --samples $((2504 * n)) "$slice"
        awk -v contigs=$((10000 * n)) 'BEGIN { OFS = "\t"
          for (c = 0; c < contigs; c++) print "##contig=<ID=c" c ",length=900>"
          print "#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", "a", "b"
          for (i = 0; i < 5 * contigs; i++) print "c" int(i / 5), i % 5 + 1, ".\tA\tG\t.\t.\t.\tGT\t0/1\t0/0"
        }' >"$work/contigs$n.vcf"
        awk -v groups=$((25 * n)) 'NR > 1 { print $1 "\tp" int((NR - 2) * groups / 2504) }' "$panel" >"$work/groups$n.tsv"
        awk -v n=$((1600 * n)) 'BEGIN { printf "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
          for (s = 1; s <= n; s++) printf "\ts%d", s
          for (i = 0; i < 100; i++) { printf "\nc\t%d\t.\tA\t<*>\t.\t.\t.\tGT:LEN", i * n + 1
            for (s = 1; s <= n; s++) printf "\t0/0:%d", s }
          print "" }' >"$work/ragged$n.vcf"
        awk -v groups=$((50 * n)) 'NR > 1 { print $1 "\tp" int((NR - 2) * groups / 2504) }' "$panel" >"$work/paired$n.tsv"
        measure "Samples with their own LEN x $n" cpu "$work/ragged$n.vcf" -- --stats sites,pi
        measure "Paired populations x $n" cpu "$slice" -- --pops "$work/paired$n.tsv" --stats fst --window 1kb
        measure "Samples x $n" cpu "$work/samples$n.vcf.gz" -- --stats all
        measure "Contigs x $n" cpu "$work/contigs$n.vcf" -- --stats all
        measure "Populations x $n" cpu "$work/short.vcf.gz" -- --pops "$work/groups$n.tsv" --stats pi,tajima_d,fay_wu_h
        measure "Windows x $n" cpu "$work/short.vcf.gz" -- "${five[@]}" --window 10kb --step $((1000 / n))
      done
      ;;
    haplo)
      genome
      pair="xpehh --pops $(printf %q "$panel") --pop-column super_pop --only EUR,AFR"
      script haplo "$work/genome/chr22.vcf.gz" --build "$build" --jobs ihs nsl "$pair" garud
      ;;
    genome)
      genome
      generate genome.map make_genetic_map.py
      files=("$work"/genome/chr*.vcf.gz)
      five_populations=(--pops "$panel" --pop-column super_pop)
      europe=("${five_populations[@]}" --only EUR)
      # on_genome TITLE WORD...: a run that replaced an older table would also pay for freeing that.
      on_genome() {
        rm -rf "$work/result"
        timed "$1" "$build/windrow" "${@:2}" "${files[@]}" --quiet -o "$work/result"
      }
      cat "${files[@]}" >/dev/null
      for _ in 1 2 3; do
        on_genome "Five populations" scan "${five[@]}"
        on_genome "26 populations" scan --pops "$panel" --pop-column pop --stats all
        on_genome "100 kb every 1 kb" scan "${five[@]}" --window 100kb --step 1kb
        on_genome "500 SNPs" scan "${five[@]}" --window-snps 500
        on_genome "Null with a map" scan "${five[@]}" --null 10000 --demography 10000 \
          --recombination "$work/genome.map"
        on_genome iHS haplo ihs "${europe[@]}"
        on_genome "Garud's H" haplo garud "${europe[@]}"
        timed "One pass" "$build/one_pass" scan,ihs,garud "$panel" "$work" "${files[@]}"
        rm "$work"/{scan,ihs,garud}.tsv
        on_genome Spectra sfs "${five_populations[@]}"
        on_genome Trios introgression --pops "$panel" --outgroup YRI
        on_genome Sweeps sweep "${europe[@]}" --grid 10kb
        on_genome Samples samples "${five_populations[@]}"
        on_genome Kinship kinship
        on_genome PCA pca
        on_genome "LD decay" ld decay "${five_populations[@]}"
        on_genome Pruning ld prune
        on_genome ROH roh "${five_populations[@]}"
        on_genome Study study "${five_populations[@]}"
      done
      forget() { for file in "${files[@]}"; do dd if="$file" iflag=nocache count=0 status=none; done; }
      sync && forget
      timed "cat from a cold disk" cat "${files[@]}" >/dev/null
      forget
      on_genome "Five populations from a cold disk" scan "${five[@]}"
      ;;
    counts)
      chromosome 1
      generate 20k.vcf.gz grow_vcf.py --records 20000 "$slice"
      for input in 20k chr1; do
        shared=("$work/$input.vcf.gz" --pops "$panel" --quiet -o "$work/counts.tsv")
        for job in "scan --pop-column super_pop --stats all" "sfs --pop-column super_pop" \
          "sfs --only YRI,CHB,FIN --joint --project 20" "introgression --outgroup YRI" "fstats --f4" \
          "sweep --pop-column super_pop --only EUR --grid 10kb"; do
          read -ra words <<<"$job"
          for _ in 1 2 3; do
            /usr/bin/time -f "$input, $job: %e s, CPU %U + %S s, %M kB" "$build/windrow" "${words[@]}" "${shared[@]}"
          done
        done
      done
      ;;
    matrix)
      chromosome 1
      generate 20k.vcf.gz grow_vcf.py --records 20000 "$slice"
      timed study "$build/windrow" study "$work/chr1.vcf.gz" --pops "$panel" --pop-column super_pop -q -o "$work/study"
      "$here/matrix.sh" "$build" "$work" "$work/chr1.vcf.gz" "$work/20k.vcf.gz"
      ;;
    cate) script cate_folder "$slice" --build "$build" ;;
    series) script series "$build" ;;
    simulate) script simulate --build "$build" ;;
    null)
      chromosome 1
      generate chr1.map make_genetic_map.py --contigs 1 --bases 40000000
      script null "$build" "$work/chr1.vcf.gz" "$panel" "$work/chr1.map"
      ;;
    *)
      echo "There is no part '$part'." >&2
      exit 2
      ;;
  esac
done
