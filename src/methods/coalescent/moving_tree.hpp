#pragma once

// The sequentially Markov coalescent SMC′ (Marjoram and Wall 2006), which moves one genealogy along
// a sequence, for host and device. Times are in units of 2N generations, and a position is 2N times
// its genetic distance from the start, which is ρ/2.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/stop_check.hpp"
#include "methods/coalescent/genealogy.hpp"

namespace windrow::coalescent {

/// A node of a MovingTree, which also stands for the branch above it.
struct MovingNode {
  static constexpr std::uint32_t kNone = ~0U;

  std::uint32_t parent = kNone;
  std::uint32_t carriers = 1;
  std::array<std::uint32_t, 2> children{};
  double clock = 0;
  double time = 0;
  double length = 0;  ///< It is 0 for the root.
  double since = 0;   ///< The position up to which its area has been added.
};

/// A view of the memory of a MovingTree, which the caller owns.
struct MovingMemory {
  /// These return how many nodes, doubles and 32-bit words a tree needs.
  WINDROW_HD static std::size_t node_count(std::size_t leaves) { return 2 * leaves - 1; }
  WINDROW_HD static std::size_t real_count(std::size_t leaves) { return 5 * (leaves + 1); }
  WINDROW_HD static std::size_t word_count(std::size_t leaves) { return leaves; }

  MovingNode* nodes;
  double* reals;
  std::uint32_t* words;
};

/// Owns that memory on the host.
struct MovingTreeMemory {
  explicit MovingTreeMemory(std::uint32_t leaves)
      : nodes(MovingMemory::node_count(leaves)),
        reals(MovingMemory::real_count(leaves)),
        words(MovingMemory::word_count(leaves)),
        view{nodes.data(), reals.data(), words.data()} {}

  std::vector<MovingNode> nodes;
  std::vector<double> reals;
  std::vector<std::uint32_t> words;
  MovingMemory view;
};

/// A genealogy that moves along a sequence. The tests of neutrality need only the number of copies
/// that carry each mutation, so all that it keeps of the trees behind it is the area, which is
/// length times distance, of the branches with each number of copies below them.
///
/// All lanes of a warp call each function together. They draw the same numbers and search alike,
/// the first lane alone changes the nodes, and they share the moving of ranks.
template <class Warp>
class MovingTree {
 public:
  /// The model's epochs and the memory must outlive it.
  WINDROW_HD MovingTree(Warp warp, const TreeModel& model, const MovingMemory& memory)
      : warp_(warp),
        model_(model),
        leaves_(model.leaves),
        nodes_(memory.nodes),
        ranked_(memory.words),
        clocks_(memory.reals),
        times_(clocks_ + leaves_ + 1),
        areas_(times_ + leaves_ + 1) {
    while (model.epochs[epochs_ - 1].end_clock < HUGE_VAL) ++epochs_;
  }

  /// Draws the first tree of a replicate, at position 0.
  WINDROW_HD void start(std::uint32_t replicate) {
    random_ = RandomStream(model_.tree_key(replicate));
    length_ = height_area_ = position_ = 0;
    warp_.sync();
    for (std::uint32_t i = warp_.lane(); i < 2 * leaves_ - 1; i += kLanesOf<Warp>) {
      nodes_[i] = {};
      if (i <= leaves_) areas_[i] = 0;
      if (i < leaves_) ranked_[i] = i;
    }
    warp_.sync();
    // Until the tree is complete, `ranked_` holds the lineages.
    double clock = 0;
    for (std::uint32_t lineages = leaves_; lineages > 1; --lineages) {
      const auto count = static_cast<double>(lineages);
      clock += 2 * random_.exponential() / (count * (count - 1));
      const auto one = static_cast<std::uint32_t>(random_.uniform() * count);
      const auto other = static_cast<std::uint32_t>(random_.uniform() * (count - 1));
      if (warp_.lane() == 0) join(lineages, {one, other}, clock);
    }
    if (warp_.lane() == 0) {
      clocks_[leaves_ - 1] = times_[leaves_ - 1] = 0;
      for (std::uint32_t rank = 0; rank + 1 < leaves_; ++rank)
        ranked_[rank] = 2 * leaves_ - 2 - rank;
    }
    share_changes();
    next_position_ = random_.exponential() / length_;
  }

  /// Moves on to a position above 0. It returns, for 0 to all of the leaves, the mean length so far
  /// of the branches with that many below them. The stops on the way change nothing, and nor does
  /// writing to the result.
  WINDROW_HD double* move_to(double position) {
    for ([[maybe_unused]] unsigned events = 0; next_position_ < position; ++events) {
#ifndef __CUDA_ARCH__
      if (events % 4096 == 0) check_for_stop();
#endif
      height_area_ += times_[0] * (next_position_ - position_);
      position_ = next_position_;
      recombine();
      next_position_ += random_.exponential() / length_;
    }
    double* const lengths = areas_ + leaves_ + 1;
    warp_.sync();
    for (std::uint32_t i = warp_.lane(); i <= leaves_; i += kLanesOf<Warp>) lengths[i] = areas_[i];
    warp_.sync();
    add_open_areas(position, lengths);
    warp_.sync();
    const double scale = 1 / position;
    for (std::uint32_t i = warp_.lane(); i <= leaves_; i += kLanesOf<Warp>) lengths[i] *= scale;
    warp_.sync();
    return lengths;
  }

  /// Returns the mean height of the trees so far.
  [[nodiscard]] WINDROW_HD double mean_height(double position) const {
    return (height_area_ + times_[0] * (position - position_)) / position;
  }

  /// Returns memory for a double for each leaf, which the tree does not use.
  [[nodiscard]] WINDROW_HD double* spare_reals() const {
    return areas_ + std::size_t{2} * (leaves_ + 1);
  }

 private:
  using Node = MovingNode;
  static constexpr std::uint32_t kNoNode = Node::kNone;
  /// In a large tree, the searches step over this many intervals at once.
  static constexpr std::uint32_t kStride = 16;

  /// Returns the first number below `count` for which `is_before` is false, or `count`.
  template <class IsBefore>
  WINDROW_HD static std::uint32_t first_not(std::uint32_t count, IsBefore is_before) {
    std::uint32_t first = 0;
    for (std::uint32_t span = count + 1; span > 1; span -= span / 2)
      first += is_before(first + span / 2 - 1) ? span / 2 : 0;
    return first;
  }

  WINDROW_HD static double between(double value, double least, double most) {
    return value < least ? least : most < value ? most : value;
  }

  /// Returns the length of all lineages in the stride of intervals below the node of rank `top`.
  /// `heights` are the times or the clocks of the ranked nodes.
  WINDROW_HD static double length_of_stride(const double* heights, std::uint32_t top) {
    const double* const below = heights + top + 1;
    std::array<double, 4> sums{};
    WINDROW_UNROLL
    for (std::uint32_t i = 0; i < kStride; i += 4) {
      WINDROW_UNROLL
      for (std::uint32_t part = 0; part < 4; ++part) sums[part] += below[i + part];
    }
    return (top + 2) * heights[top] + ((sums[0] + sums[2]) + (sums[1] + sums[3])) -
           (top + 2 + kStride) * below[kStride - 1];
  }

  [[nodiscard]] WINDROW_HD double time_at(double clock) const {
    const Epoch* const epochs = model_.epochs;
    const Epoch& epoch = epochs[first_not(
        epochs_ - 1, [&](std::uint32_t i) { return epochs[i].end_clock < clock; })];
    return epoch.time + (clock - epoch.clock) * epoch.size;
  }

  [[nodiscard]] WINDROW_HD double clock_at(double time) const {
    const Epoch* const epochs = model_.epochs;
    const Epoch& epoch =
        epochs[first_not(epochs_ - 1, [&](std::uint32_t i) { return epochs[i + 1].time <= time; })];
    return epoch.clock + (time - epoch.time) / epoch.size;
  }

  /// Lets the other lanes see what the first has changed.
  WINDROW_HD void share_changes() {
    warp_.sync();
    length_ = shuffle_wide(warp_, length_, 0);
  }

  /// Gives two of the `lineages` of the first tree their parent. The second of the `places` counts
  /// after the last lineage has moved into the gap that the first leaves.
  WINDROW_HD void join(std::uint32_t lineages, std::array<std::uint32_t, 2> places, double clock) {
    const std::uint32_t number = 2 * leaves_ - lineages;
    Node& node = nodes_[number];
    clocks_[lineages - 2] = node.clock = clock;
    times_[lineages - 2] = node.time = time_at(clock);
    node.carriers = 0;
    WINDROW_UNROLL
    for (unsigned i = 0; i < 2; ++i) {
      const std::uint32_t child = node.children[i] = ranked_[places[i]];
      ranked_[places[i]] = ranked_[lineages - 1 - i];
      attach(child, number);
      node.carriers += nodes_[child].carriers;
    }
    ranked_[lineages - 2] = number;
  }

  /// Adds the areas that `settle` has not yet added to `lengths`, in the order of the nodes.
  WINDROW_HD void add_open_areas(double position, double* lengths) const {
    const std::uint32_t count = 2 * leaves_ - 1;
    // Every leaf has one carrier, and their sum need not wait for the memory.
    double of_leaves = lengths[1];
    for (std::uint32_t first = 0; first < count; first += kLanesOf<Warp>) {
      const std::uint32_t own = first + warp_.lane();
      const Node& node = nodes_[own < count ? own : 0];
      const double area = node.length * (position - node.since);
      for (unsigned i = 0; i < kLanesOf<Warp> && first + i < count; ++i) {
        const double its_area = shuffle_wide(warp_, area, i);
        if (first + i < leaves_) {
          of_leaves += its_area;
        } else if (const std::uint32_t carriers = warp_.shuffle(node.carriers, i);
                   warp_.lane() == 0) {
          lengths[carriers] += its_area;
        }
      }
    }
    if (warp_.lane() == 0) lengths[1] = of_leaves;
  }

  /// Chooses one of the branches that cross the interval below the node of that rank.
  WINDROW_HD std::uint32_t branch_below(std::uint32_t rank) {
    // At least half the children of the nodes above the interval lie below it.
    while (true) {
      const auto slot = static_cast<std::uint32_t>(random_.uniform() * (2 * rank + 2));
      const std::uint32_t child = nodes_[ranked_[slot / 2]].children[slot % 2];
      if (nodes_[child].clock <= clocks_[rank + 1]) return child;
    }
  }

  WINDROW_HD void recombine() {
    // The break is at a uniform point of the tree.
    double distance = random_.uniform() * length_;
    std::uint32_t rank = 0;
    for (; rank + kStride + 2 <= leaves_; rank += kStride) {
      const double across = length_of_stride(times_, rank);
      if (distance < across) break;
      distance -= across;
    }
    for (double lineages = rank + 2; rank + 2 < leaves_; ++rank, ++lineages) {
      const double across = lineages * (times_[rank] - times_[rank + 1]);
      if (distance < across) break;
      distance -= across;
    }
    const std::uint32_t branch = branch_below(rank);
    const double time = times_[rank] - distance / (rank + 2);
    double clock = between(clock_at(time > 0 ? time : 0), clocks_[rank + 1], clocks_[rank]);

    // From there a lineage floats up, and may join any that it passes, its own included.
    double hazard = random_.exponential();
    std::uint32_t above = rank + 1;
    const auto passes_interval = [&] {
      const double across = (above + 1) * (clocks_[above - 1] - clock);
      if (hazard < across) return false;
      hazard -= across;
      clock = clocks_[--above];
      return true;
    };
    if (passes_interval()) {
      for (; above >= kStride; clock = clocks_[above -= kStride]) {
        const double across = length_of_stride(clocks_, above - kStride);
        if (hazard < across) break;
        hazard -= across;
      }
      while (above > 0 && passes_interval()) {
      }
    }
    clock += hazard / (above + 1);
    const std::uint32_t target = above == 0 ? ranked_[0] : branch_below(above - 1);
    if (target == branch) return;
    if (above > 0 && clocks_[above - 1] < clock) clock = clocks_[above - 1];

    const std::uint32_t joint = nodes_[branch].parent;
    const double former_clock = nodes_[joint].clock;
    std::uint32_t former_rank =
        first_not(leaves_, [&](std::uint32_t i) { return clocks_[i] > former_clock; });
    while (ranked_[former_rank] != joint) ++former_rank;
    warp_.sync();
    if (warp_.lane() == 0) regraft(branch, target, clock, above);
    share_changes();
    reorder(joint, former_rank, former_rank < above ? above - 1 : above);
  }

  /// Adds a branch's area up to here. It must precede any change of the branch.
  WINDROW_HD void settle(Node& node) {
    areas_[node.carriers] += node.length * (position_ - node.since);
    node.since = position_;
  }

  WINDROW_HD void attach(std::uint32_t number, std::uint32_t parent) {
    Node& node = nodes_[number];
    settle(node);
    node.parent = parent;
    const double length = parent == kNoNode ? 0 : nodes_[parent].time - node.time;
    length_ += length - node.length;
    node.length = length;
  }

  /// Puts `next` in the place of `former`, as the child of its parent.
  WINDROW_HD void replace(std::uint32_t former, std::uint32_t next) {
    const std::uint32_t parent = nodes_[former].parent;
    if (parent != kNoNode)
      nodes_[parent].children[nodes_[parent].children[1] == former ? 1 : 0] = next;
    attach(next, parent);
  }

  /// Cuts a branch off, and joins it to `target` at a time that has `above` inner nodes above it.
  WINDROW_HD void regraft(std::uint32_t branch, std::uint32_t target, double clock,
                          std::uint32_t above) {
    // The node that joined the branch to its sibling is taken out, and then joins it to the target.
    const std::uint32_t number = nodes_[branch].parent;
    Node& joint = nodes_[number];
    const std::uint32_t sibling = joint.children[joint.children[0] == branch ? 1 : 0];
    if (target == number) target = sibling;
    replace(number, sibling);
    settle(joint);

    // Below the lowest node that is above both places, one path loses the copies and one gains
    // them.
    const std::uint32_t moved = nodes_[branch].carriers;
    for (std::uint32_t loses = nodes_[sibling].parent, gains = nodes_[target].parent;
         loses != gains;) {
      const bool is_lost =
          gains == kNoNode || (loses != kNoNode && nodes_[loses].clock < nodes_[gains].clock);
      Node& node = nodes_[is_lost ? loses : gains];
      settle(node);
      node.carriers += is_lost ? 0 - moved : moved;
      loses = is_lost ? node.parent : loses;
      gains = is_lost ? gains : node.parent;
    }

    joint.clock = clock;
    joint.time = between(time_at(clock), times_[above], above == 0 ? HUGE_VAL : times_[above - 1]);
    joint.carriers = moved + nodes_[target].carriers;
    joint.children = {branch, target};
    replace(target, number);
    attach(branch, number);
    attach(target, number);
  }

  /// Moves a node from one rank to another. Those between move one rank towards where it was.
  WINDROW_HD void reorder(std::uint32_t number, std::uint32_t from, std::uint32_t to) {
#ifndef __CUDA_ARCH__
    if constexpr (kLanesOf<Warp> == 1) {
      const auto shift = [from, to](auto* values) {
        from < to ? std::copy(values + from + 1, values + to + 1, values + from)
                  : std::copy_backward(values + to, values + from, values + from + 1);
      };
      shift(ranked_);
      shift(clocks_);
      shift(times_);
    } else
#endif
    {
      const std::uint32_t count = from < to ? to - from : from - to;
      for (std::uint32_t done = 0; done < count; done += kLanesOf<Warp>) {
        const bool moves = done + warp_.lane() < count;
        const std::uint32_t steps = moves ? done + warp_.lane() : done;
        const std::uint32_t place = from < to ? from + steps : from - steps;
        const std::uint32_t source = from < to ? place + 1 : place - 1;
        const std::uint32_t node = ranked_[source];
        const double clock = clocks_[source];
        const double time = times_[source];
        warp_.sync();
        if (moves) set_rank(place, node, clock, time);
      }
    }
    if (warp_.lane() == 0) set_rank(to, number, nodes_[number].clock, nodes_[number].time);
    warp_.sync();
  }

  WINDROW_HD void set_rank(std::uint32_t rank, std::uint32_t node, double clock, double time) {
    ranked_[rank] = node;
    clocks_[rank] = clock;
    times_[rank] = time;
  }

  Warp warp_;
  TreeModel model_;
  std::uint32_t leaves_;
  std::uint32_t epochs_ = 1;
  RandomStream random_{{}};
  Node* nodes_;  ///< The leaves come first.
  /// The inner nodes from the root down, with their clocks and times, and then a 0 for the present.
  /// Below the one of rank r there are r + 2 lineages.
  std::uint32_t* ranked_;
  double* clocks_;
  double* times_;
  double* areas_;
  double length_ = 0;
  double height_area_ = 0;
  double position_ = 0;  ///< That of the last recombination.
  double next_position_ = 0;
};

}  // namespace windrow::coalescent
