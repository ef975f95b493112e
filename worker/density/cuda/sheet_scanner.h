#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/finders/density/task.h"
#include "core/world/slime/retries.h"
#include "worker/density/cuda/fewest_sieve.h"
#include "worker/density/cuda/fill_pairs.h"
#include "worker/density/cuda/fill_plain.h"
#include "worker/density/cuda/retried.h"
#include "worker/density/cuda/sieve.h"
#include "worker/density/cuda/sieve_tables.h"
#include "worker/density/engine.h"
#include "worker/fields/cuda/device_tables.h"
#include "worker/fields/cuda/word_sources.h"

namespace dowser::density::gpu {

struct SheetOptions {
  size_t sheet_bytes = 0;  // Two sheets are in memory at once. At most 4 GiB.
  const uint32_t* bedrock_table = nullptr;
  bool by_any_rule = false;  // Even if the field has a fast path.
};

// Cuts pieces into sheets and launches the kernels on them. `Gpu` is CUDA, or in tests the host:
//   Buffer<T>                  as cuda::DeviceBuffer; its calls wait for both queues
//   run_threads(queue, work)   calls work(i) for each i below work.thread_count()
//   run_warps(queue, work)     likewise with a warp for each i below work.warp_count()
// Sheets take the queues in turn, so one's sieve, which waits on memory, meets the next one's fill,
// which only computes.
template <class Gpu>
class SheetScanner final : public Scanner {
 public:
  SheetScanner(const Task& task, const SheetOptions& options)
      : task_(task),
        mask_(task.scoring.mask()),
        options_(options),
        tables_(task.scoring),
        rule_tables_(task.field),
        position_masks_(position_masks_of(mask_)),
        half_masks_(half_masks_of(mask_)),
        weights_(tables_.packed_weights()),
        peak_weights_(task.scoring.peak_weights()),
        counters_(kCounterCount) {}

  std::optional<std::vector<Hit>> scan(const Piece& piece, const HitTest& wanted, size_t capacity,
                                       const Monitor& monitor) override {
    hits_.reserve(capacity);
    counters_.zero();
    if (task_.scoring.wants_fewest()) prepare_fewest(wanted.cutoff.score);
    const auto launch_by = [&](auto rule) {
      const Scorer<decltype(rule)> scorer{rule,
                                          mask_,
                                          weights_.data(),
                                          peak_weights_.data(),
                                          task_.scoring.sign(),
                                          wanted,
                                          hits_.data(),
                                          counters_.data() + kHitCounter,
                                          static_cast<uint32_t>(capacity)};
      launch(piece, scorer, monitor);
    };
    if (options_.by_any_rule) {
      launch_by(AnyRule(task_.field, rule_tables_.view()));
    } else {
      with_rule_among<slime::JavaSlimeRule, slime::BedrockSlimeRule>(
          task_.field, rule_tables_.view(), launch_by);
    }

    const std::vector<uint32_t> counts = counters_.download(kCounterCount);
    if (counts[kHitCounter] > capacity || counts[kRetriedCounter] > RetriedList::kCapacity) {
      return std::nullopt;
    }
    return hits_.download(counts[kHitCounter]);
  }

 private:
  template <class T>
  using Buffer = typename Gpu::template Buffer<T>;

  static constexpr size_t kQueues = 2;
  enum Counter { kHitCounter, kRetriedCounter, kCounterCount };

  void prepare_fewest(int64_t score) {
    if (std::exchange(fewest_score_, score) == score) return;
    const CommonChunks of_position = common_chunks(task_.scoring, 1, 1, score);
    fewest_ =
        fewest_tests(common_chunks(task_.scoring, kSquareSide, kSquareSide, score), of_position);
    const std::vector<uint32_t> masks = position_masks_of(of_position.chunks);
    position_masks_.upload(masks.data(), masks.size());
  }

  template <FieldRule Rule>
  void launch(const Piece& piece, const Scorer<Rule>& scorer, const Monitor& monitor) {
    const SeedRun seeds = send_seeds(piece.seeds);
    if constexpr (std::is_same_v<Rule, slime::JavaSlimeRule>) {
      // A slime chunk that is missed cannot hide a hit of the fewest.
      if (piece.copies.count() > 1 && !task_.scoring.wants_fewest())
        search_around_retried(piece, seeds, scorer);
    }
    const std::vector<Sheet> sheets = cut_into_sheets(piece, seeds);
    for (size_t index = 0; index < sheets.size(); ++index) {
      monitor.check_stop();
      sweep(index % kQueues, sheets[index], scorer);
    }
  }

  SeedRun send_seeds(Interval indexes) {
    const Seeds& seeds = task_.scope.seeds;
    SeedRun run{indexes.size(), seeds.at(indexes.first)};
    if (run.at(run.count - 1) == static_cast<uint64_t>(seeds.at(indexes.end - 1))) return run;
    std::vector<int64_t>& listed = host_seeds_;
    listed.resize(run.count);
    for (size_t i = 0; i < listed.size(); ++i) listed[i] = seeds.at(indexes.first + i);
    listed_seeds_.reserve(std::bit_ceil(listed.size()));
    listed_seeds_.upload(listed.data(), listed.size());
    run.listed = listed_seeds_.data();
    return run;
  }

  void search_around_retried(const Piece& piece, const SeedRun& seeds,
                             const Scorer<slime::JavaSlimeRule>& scorer) {
    if (retried_chunks_.size() == 0) {
      const auto table = slime::RetryTable::all(scorer.rule.salt);
      retried_sums_ = Buffer<uint64_t>(table->sums);
      retried_buckets_ = Buffer<uint32_t>(table->bucket_starts);
      retried_chunks_.reserve(RetriedList::kCapacity);
    }
    const slime::RetrySums sums{retried_sums_.data(), static_cast<uint32_t>(retried_sums_.size()),
                                retried_buckets_.data()};
    const ChunkRect low = mask_.bounds_at({piece.chunks.x0, piece.chunks.z0});
    const ChunkRect high = mask_.bounds_at({piece.chunks.x1 - 1, piece.chunks.z1 - 1});
    const RetriedList list{retried_chunks_.data(), counters_.data() + kRetriedCounter};
    gpu_.run_threads(
        1, ListRetried{sums, seeds, piece.copies, {low.x0, low.z0, high.x1, high.z1}, list});
    gpu_.run_warps(1, ScoreAroundRetried{piece, list, scorer});
  }

  // Halves the seeds, and then the longer side, until each part fits.
  std::vector<Sheet> cut_into_sheets(const Piece& whole, const SeedRun& seeds) const {
    std::vector<Sheet> sheets;
    std::vector<Piece> waiting = {whole};
    while (!waiting.empty()) {
      const Piece piece = waiting.back();
      waiting.pop_back();
      const uint64_t skipped = piece.seeds.first - whole.seeds.first;
      const Sheet sheet(piece,
                        {piece.seeds.size(), task_.scope.seeds.at(piece.seeds.first),
                         seeds.listed == nullptr ? nullptr : seeds.listed + skipped},
                        mask_);
      if (sheet.words_needed() * sizeof(uint32_t) <= static_cast<double>(options_.sheet_bytes)) {
        sheets.push_back(sheet);
        continue;
      }
      const auto [first, second] =
          piece.seeds.size() > 1 ? halve_seeds(piece) : halve_chunks(piece);
      waiting.insert(waiting.end(), {second, first});
    }
    return sheets;
  }

  template <FieldRule Rule>
  void sweep(size_t queue, Sheet sheet, const Scorer<Rule>& scorer) {
    const size_t quads = static_cast<size_t>(sheet.words_needed()) / 4 + 1;
    if (quads > memory_[queue].size()) {
      memory_[queue].reserve(std::min(4 * quads, options_.sheet_bytes / sizeof(Quad) + 1));
    }
    sheet.place_in(memory_[queue].data());
    fill(queue, sheet, scorer.rule);

    const uint32_t* masks = position_masks_.data();
    if (task_.scoring.wants_fewest()) {
      return gpu_.run_warps(queue, FewestSieve<Rule>{{sheet, scorer, masks}, fewest_});
    }
    const int64_t score = scorer.wanted.cutoff.score;
    const uint32_t in_window = tables_.window_needed(score);
    const uint32_t in_mask = task_.scoring.chunks_needed(score);
    if (tables_.round()) {
      gpu_.run_warps(queue, Sieve<RoundWindow, Rule>{sheet, scorer, masks, half_masks_.data(),
                                                     in_window, in_mask});
    } else {
      gpu_.run_warps(queue, Sieve<BoxWindow, Rule>{sheet, scorer, masks, half_masks_.data(),
                                                   in_window, in_mask});
    }
  }

  void fill(size_t queue, const Sheet& sheet, const slime::JavaSlimeRule& rule) {
    if (task_.scoring.wants_fewest()) return fill_java<Doubt::kIsClear>(queue, sheet, rule.salt);
    fill_java<Doubt::kIsSlime>(queue, sheet, rule.salt);
  }

  template <Doubt kDoubt>
  void fill_java(size_t queue, const Sheet& sheet, slime::Salt salt) {
    if (sheet.copies.count() == 1) {
      return gpu_.run_threads(queue, FillPlain<JavaTiles<kDoubt>>{sheet, {salt}});
    }
    gpu_.run_threads(queue, TabulateTerms{sheet});
    gpu_.run_threads(queue, FillPairs<kDoubt>(sheet, salt));
  }

  template <FieldRule Rule>
  void fill(size_t queue, const Sheet& sheet, const Rule& rule) {
    if (options_.bedrock_table != nullptr) {
      gpu_.run_threads(queue,
                       FillPlain<ReadTiles<BedrockTableSource>>{sheet, {{options_.bedrock_table}}});
    } else {
      gpu_.run_threads(queue, FillPlain<ReadTiles<RuleSource<Rule>>>{sheet, {{rule}}});
    }
  }

  const Task& task_;
  const Mask& mask_;
  SheetOptions options_;
  SieveTables tables_;
  std::optional<int64_t> fewest_score_;  // What the next and `position_masks_` are for.
  FewestTests fewest_;
  Gpu gpu_;
  DeviceTables<Gpu::template Buffer> rule_tables_;

  Buffer<uint32_t> position_masks_;
  Buffer<Quad> half_masks_;
  Buffer<Quad> weights_;
  Buffer<uint16_t> peak_weights_;
  Buffer<uint32_t> counters_;

  // The rest are allocated when first needed.
  std::array<Buffer<Quad>, kQueues> memory_;
  Buffer<Hit> hits_;
  std::vector<int64_t> host_seeds_;
  Buffer<int64_t> listed_seeds_;
  Buffer<uint64_t> retried_sums_;
  Buffer<uint32_t> retried_buckets_;
  Buffer<RetriedChunk> retried_chunks_;
};

}  // namespace dowser::density::gpu
