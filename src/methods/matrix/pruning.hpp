#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "exec/thread_pool.hpp"
#include "methods/matrix/kernels.hpp"
#include "methods/matrix/pair_tiles.hpp"
#include "methods/matrix/snp_stretches.hpp"

namespace windrow::matrix {

/// Thins SNPs until no two within a distance have doses with an r² above a limit, in the order of
/// PLINK's --indep-pairwise with a step of one SNP. Workers or a GPU find the linked pairs, and the
/// calling thread chooses among them.
class Pruner {
 public:
  /// Gets each survivor in order, as a SNP of some rows.
  using Keep = std::function<void(std::size_t contig, const SnpRows& rows, std::size_t snp)>;

  Pruner(std::int64_t max_distance_bp, double max_r2, std::uint32_t samples, ThreadPool& pool,
         Keep keep);

  /// Consecutive SNPs of a contig.
  struct Piece {
    SharedRows rows;
    /// The first `known` of them may have all their links here, where the first is SNP `offset`.
    std::shared_ptr<const Links> links{};
    std::size_t offset = 0;
    std::size_t known = 0;
  };

  void add(std::size_t contig, Piece piece);
  /// Is called after the last SNPs, and hands over the last survivors.
  void finish();

 private:
  static constexpr std::size_t kNoPartner = ~std::size_t{0};

  /// A piece of which only the known SNPs count.
  struct Linked {
    std::size_t contig;
    Piece piece;
  };

  struct Candidate {
    const Linked* from;
    std::size_t snp;
    bool survives;

    [[nodiscard]] const Snp& facts() const { return from->piece.rows->snps[snp]; }
  };

  /// SNPs are numbered among all that have been added.
  struct Survivor {
    std::size_t number;
    std::size_t partner;  ///< The next SNP to which it is linked. Those before that have gone.
  };

  /// Returns the first SNP from number `from` on to which a SNP of the window is linked.
  [[nodiscard]] std::size_t partner_of(std::size_t number, std::size_t from) const;
  [[nodiscard]] Linked link(const Stretch& stretch) const;
  void queue(Stretch stretch);
  void take_oldest();
  void close_first_window();
  void drop_linked();
  void meet_partner(Survivor& survivor);

  Reach reach_;
  double max_r2_;
  std::uint32_t samples_;
  Keep keep_;
  Kernels kernels_ = chosen_kernels();
  StretchCutter cutter_;
  std::deque<Piece> known_;       ///< The pieces with links that the cutter has not handed back.
  std::deque<Linked> linked_;     ///< What the window's candidates come from.
  std::deque<Candidate> window_;  ///< From the SNP that opens it, as far as it is known to reach.
  std::size_t passed_ = 0;        ///< The number of SNPs before the window.
  std::vector<Survivor> survivors_;         ///< Those of the window that have a partner, in order.
  std::size_t first_partner_ = kNoPartner;  ///< The least of their partners, or less.
  OrderedTasks<Linked> tasks_;
};

}  // namespace windrow::matrix
