#include <algorithm>
#include <cmath>

#include "models/evaluation/logon/logon_trial.hpp"
#include "models/neural/deep_miml.hpp"
#include "models/neural/elman.hpp"

namespace rouse {
namespace {

constexpr int remembered_slots = 72;

void append_sequence(const SlotStates& states, SlotNumber target, Matrix& rows) {
  for (SlotNumber slot = target - remembered_slots; slot < target; ++slot) {
    rows.values.push_back(states.state(slot) == 1 ? 1 : 0);
  }
  ++rows.rows;
}

std::vector<float> first_output_margins(Network& network, const Matrix& inputs) {
  const Matrix chances = network.probabilities(inputs);
  std::vector<float> margins(chances.rows);
  for (std::ptrdiff_t row = 0; row < chances.rows; ++row) margins[row] = margin_of_chance(chances(row, 0));
  return margins;
}

// Gives each feature a mean of 0 and a variance of 1 over the training instances, and a missing one the mean.
class InstanceScale {
 public:
  InstanceScale(std::span<const float> instances, std::size_t columns) : sums_(columns) {
    for (std::size_t i = 0; i < instances.size(); ++i) {
      if (!std::isnan(instances[i])) sums_[i % columns].add(instances[i]);
    }
  }

  void apply(std::span<float> instances) const {
    for (std::size_t column = 0; column < sums_.size(); ++column) {
      const auto [count, sum, squares] = sums_[column];
      const double mean = sum / count;
      const double spread = std::sqrt(squares / count - mean * mean + 0.01);
      for (std::size_t i = column; i < instances.size(); i += sums_.size()) {
        const auto scaled = static_cast<float>((instances[i] - mean) / spread);
        instances[i] = std::isnan(scaled) ? 0 : scaled;
      }
    }
  }

 private:
  struct Sums {
    double count = 0, sum = 0, squares = 0;
    void add(double value) { *this = {count + 1, sum + value, squares + value * value}; }
  };
  std::vector<Sums> sums_;
};

std::vector<float> deep_miml_scores(const LogonTrial& trial, std::span<const std::size_t> members) {
  const SoupFeatures features = trial.split.features;
  const auto size = static_cast<int>(members.size());
  const auto columns = static_cast<int>(features.columns()) + 1;
  const auto add_bag = [&](const UserGroup& group, SlotNumber slot, Matrix& bags) {
    append_bag(group, features, slot, 0, bags.values);
    ++bags.rows;
  };

  const UserGroup learned = group_of(members, trial.split.states);
  Matrix bags{0, size * columns};
  Matrix labels{0, size};
  for (const SlotCase& one : slot_cases(*learned.front(), trial.split.learned)) {
    add_bag(learned, one.slot, bags);
    ++labels.rows;
    for (int k = 0; k < size; ++k) labels.values.push_back(member_state(learned, k, one.slot) == 1 ? 1 : 0);
  }
  const InstanceScale scale{bags.values, features.columns() + 1};
  scale.apply(bags.values);
  std::mt19937 random(trial.options.seed);
  Network network = make_deep_miml(size, columns, size, Activation::relu, random);
  train_network(network, bags, labels, {.rate = 5e-3F, .most_epochs = 40, .patience = 5});

  const UserGroup later = group_of(members, trial.states);
  bags = {0, size * columns};
  for (const SlotCase& one : trial.cases[members.front()]) add_bag(later, one.slot, bags);
  scale.apply(bags.values);
  return first_output_margins(network, bags);
}

}  // namespace

CaseScores rnn_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  Matrix sequences{0, remembered_slots};
  Matrix labels{0, 1};
  for (const PooledCase& one : pooled_cases(trial, 30'000)) {
    append_sequence(trial.split.states[one.desktop], one.slot, sequences);
    labels.values.push_back(one.in_use ? 1 : 0);
    ++labels.rows;
  }
  std::mt19937 random(trial.options.seed);
  Network network = make_elman(32, random);
  constexpr int epochs = 40;
  train_network(network, sequences, labels,
                {.batch = 256, .rate = 3e-3F, .most_epochs = epochs, .patience = 12, .on_epoch = [&](int epoch) {
                   progress(0.8 * epoch / epochs);
                 }});

  CaseScores scores;
  for (std::size_t desktop = 0; desktop < trial.history.size(); ++desktop) {
    progress(0.8 + 0.2 * share_of(desktop, trial.history.size()));
    sequences = {0, remembered_slots};
    for (const SlotCase& one : trial.cases[desktop]) append_sequence(trial.states[desktop], one.slot, sequences);
    scores.push_back(first_output_margins(network, sequences));
  }
  return scores;
}

CaseScores deep_miml_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  const auto candidates =
      supporting_candidates(trial.split.states, trial.split.learned.to, trial.options.candidate_share);
  std::mt19937_64 random{trial.options.seed};
  std::vector<std::vector<std::size_t>> groups(trial.history.size());
  for (std::size_t desktop = 0; desktop < groups.size(); ++desktop) {
    groups[desktop] = draw_groups(desktop, candidates, trial.options.group_size, 1, random).front();
  }
  CaseScores scores(groups.size());
  for_each_index(
      groups.size(), [&](std::size_t desktop) { scores[desktop] = deep_miml_scores(trial, groups[desktop]); },
      progress);
  return scores;
}

}  // namespace rouse
