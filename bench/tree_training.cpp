// Trains BAMBOO and the pooled model's trees over Rouse's tree learner, XGBoost and LightGBM, on one core.
//
//   bench_tree_training LIBXGBOOST LIBLIGHTGBM LOG FROM TO [bamboo|pooled]
//
// LOG is read in UTC. The models learn from the days before FROM, and their AUC is that of idle desktops up to TO.

#include <ctime>
#include <functional>
#include <numeric>

#include "agent/cli/evaluation/log_history.hpp"
#include "agent/config/units.hpp"
#include "models/evaluation/auc.hpp"
#include "models/evaluation/logon/logon_figures.hpp"
#include "models/logon/hazard/examples.hpp"
#include "models/values/bytes.hpp"
#include "tree_peers.hpp"

namespace rouse {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// A peer's trees are read into Rouse's form, so that all else runs the same code. That time is not counted.
double uncounted_seconds = 0;
double counted_seconds() { return cpu_seconds() - uncounted_seconds; }

// One logistic fit after another, on the same rows. A booster is fed gradients, so it can be kept for the next fit.
InstanceLearner fits_of(const std::shared_ptr<PeerBooster>& booster, const PeerInput& input, bool kept) {
  return [=, totals = std::vector<double>(), grown = 0](std::span<const float> weights) mutable {
    if (!kept || totals.empty()) {
      booster->restart();
      totals.assign(weights.size(), 0);
      grown = 0;
    }
    const double positive = std::inner_product(weights.begin(), weights.end(), input.labels.begin(), 1e-3);
    const auto base =
        static_cast<float>(std::log(positive / (std::reduce(weights.begin(), weights.end(), 2e-3) - positive)));
    TreeFit fit{{base}, std::vector(totals.size(), base)};
    const std::vector<double> before = totals;
    std::vector<float> gradients(totals.size()), hessians(totals.size());
    int trees = 0;
    for (; trees < input.options.trees; ++trees) {
      for (std::size_t row = 0; row < totals.size(); ++row) {
        const float chance = 1 / (1 + std::exp(-fit.margins[row]));
        gradients[row] = weights[row] * (chance - input.labels[row]);
        hessians[row] = weights[row] * chance * (1 - chance);
      }
      if (!booster->grow(gradients, hessians, totals)) break;
      for (std::size_t row = 0; row < totals.size(); ++row)
        fit.margins[row] = base + static_cast<float>(totals[row] - before[row]);
    }

    const double start = cpu_seconds();
    if (trees > 0) fit.model.nodes = booster->trees(grown, trees);
    grown += trees;
    const auto last_row = input.values.last(input.columns);
    if (std::abs(TreeScorer{fit.model}.margin(last_row) - fit.margins.back()) > 1e-3) {
      throw std::runtime_error("a peer's trees were misread");
    }
    uncounted_seconds += cpu_seconds() - start;
    return fit;
  };
}

struct Contender {
  std::string name;
  std::function<InstanceLearner(const PeerInput&)> learner;
};

std::vector<Contender> contenders(PeerLibrary xgboost, PeerLibrary lightgbm) {
  const auto ours = [](const PeerInput& input) -> InstanceLearner {
    return [input, rows = BinnedRows{input.values, input.columns, input.bins}](std::span<const float> weights) {
      return fit_trees(rows, {input.labels, weights}, input.options);
    };
  };
  const auto light = [=](const char* layout, bool kept) {
    return [=](const PeerInput& input) {
      return fits_of(std::make_shared<LightgbmPeer>(lightgbm, input, layout), input, kept);
    };
  };
  const auto extreme = [=](const PeerInput& input) {
    return fits_of(std::make_shared<XgboostPeer>(xgboost, input), input, true);
  };
  return {{"Rouse", ours},
          {"LightGBM, by row", light("row", true)},
          {"LightGBM, by column", light("col", true)},
          {"XGBoost", extreme},
          {"LightGBM, by row, a booster a fit", light("row", false)}};
}

struct Outcome {
  double seconds;
  double auc;
  std::size_t bytes;  // of the largest model
};

// Contenders take turns, and each keeps its best time.
void race(const std::vector<Contender>& all, int turns, const std::function<Outcome(const Contender&)>& run) {
  std::vector<Outcome> best(all.size(), {HUGE_VAL});
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (const Outcome outcome = run(all[i]); outcome.seconds < best[i].seconds) best[i] = outcome;
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    fmt::print("  {:34} {:7.3f} s  {:5.2f}x  AUC {:.4f}  {:5.1f} KiB\n", all[i].name, best[i].seconds,
               best[i].seconds / best[0].seconds, best[i].auc, static_cast<double>(best[i].bytes) / 1024);
  }
}

void race_bamboo(const std::vector<Contender>& all, const History& history, Interval test) {
  const LogonTrial trial{history, test, {}};
  fmt::print("BAMBOO, {} desktops\n", trial.history.size());
  race(all, 1, [&](const Contender& contender) {
    BambooOptions options = trial.options;
    options.learner = [&](const Bags& bags, const TreeOptions& trees) {
      return contender.learner({bags.instances, bags.columns, instance_bins, bags.labels, trees});
    };
    const double start = counted_seconds();
    const BambooModels models = train_bamboo(trial.history, test.from, options).models;
    Outcome outcome{counted_seconds() - start, judge_scores(trial, case_scores_of(models, trial))[0].whole.auc.value()};
    for (const auto& entry : models) outcome.bytes = std::max(outcome.bytes, to_bytes(entry.second).size());
    return outcome;
  });
}

void race_pooled(const std::vector<Contender>& all, const History& history, Interval test) {
  const HazardExamples learned = hazard_examples(history, {test.from - std::chrono::weeks{24}, test.from});
  const HazardExamples later = hazard_examples(history, test);
  std::vector<float> values, labels;
  for (const HazardFeatures& row : learned.features) values.insert(values.end(), row.begin(), row.end());
  for (const IdleStep& step : learned.steps) labels.push_back(step.logon ? 1 : 0);
  const std::vector<float> weights(labels.size(), 1);
  const TreeOptions options{.trees = 250, .leaves = 15, .rate = 0.04F, .min_leaf_rows = 80, .column_share = 0.5F};
  fmt::print("Pooled trees, {} rows of {} columns\n", labels.size(), hazard_feature_count);
  race(all, 2, [&](const Contender& contender) {
    const double start = counted_seconds();
    const TreeFit fit =
        contender.learner({values, hazard_feature_count, BinnedRows::most_bins, labels, options})(weights);
    const double seconds = counted_seconds() - start;
    const TreeScorer scorer{fit.model};
    std::vector<Scored> scored(later.steps.size());
    for (std::size_t i = 0; i < scored.size(); ++i)
      scored[i] = {scorer.margin(later.features[i]), later.steps[i].logon};
    return Outcome{seconds, area_under_curve(scored).value(), to_bytes(scorer).size()};
  });
}

}  // namespace
}  // namespace rouse

int main(int argc, char** argv) try {
  using namespace rouse;
  if (argc < 6)
    throw std::runtime_error("usage: bench_tree_training LIBXGBOOST LIBLIGHTGBM LOG FROM TO [bamboo|pooled]");
  setenv("OMP_NUM_THREADS", "1", 1);
  const auto all = contenders(PeerLibrary{argv[1]}, PeerLibrary{argv[2]});
  const History history = history_in(read_log({argv[3]}, {}));
  const Interval test{Zone{}.at(parse_day(argv[4])), Zone{}.at(parse_day(argv[5]))};
  const std::string only = argc > 6 ? argv[6] : "";
  if (only != "pooled") race_bamboo(all, history, test);
  if (only != "bamboo") race_pooled({all.begin(), all.end() - 1}, history, test);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
