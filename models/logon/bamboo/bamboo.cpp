#include "models/logon/bamboo/bamboo.hpp"

#include <limits>

#include "models/evaluation/csag.hpp"
#include "models/logon/bamboo/training_split.hpp"

namespace rouse {
namespace {

struct GroupResult {
  BambooModel model;
  std::vector<HeldOutSlot> held_out;
  double csag = -std::numeric_limits<double>::infinity();
};

class BambooTrainer {
 public:
  BambooTrainer(const History& history, const TrainingSplit& split, const BambooOptions& options)
      : history_(history),
        split_(split),
        options_(options),
        candidates_(supporting_candidates(split.states, split.learned.to, options.candidate_share)) {}

  // Lines 4 to 20 of Algorithm 1.
  std::optional<GroupResult> best_group(std::size_t desktop) const {
    const auto learned = slot_cases(split_.states[desktop], split_.learned);
    if (learned.empty()) return std::nullopt;
    const auto held_out = slot_cases(split_.states[desktop], split_.held_out);
    std::mt19937_64 random{options_.seed << 32 | desktop};
    GroupResult best;
    for (const auto& members : draw_groups(desktop, candidates_, options_.group_size, options_.groups, random)) {
      GroupResult result = try_group(members, learned, held_out, random);
      if (result.csag > best.csag) best = std::move(result);
    }
    best.model.usual = usual_log_odds(learned);
    return best;
  }

 private:
  GroupResult try_group(std::span<const std::size_t> members, std::span<const SlotCase> learned,
                        std::span<const SlotCase> held_out, std::mt19937_64& random) const {
    GroupResult result{{.features = split_.features}};
    const UserGroup group = group_of(members, split_.states);
    for (const std::size_t member : members.subspan(1)) result.model.supporters.push_back(history_[member].id);

    const Bags bags = make_bags(group, split_.features, learned, options_.steady_slots, random);
    if (!bags.weights.empty()) {
      TreeOptions trees = options_.trees;
      trees.seed = random();
      result.model.booster = boost_bags(bags, options_.learner(bags, trees), options_.rounds, options_.balance);
    }

    std::vector<Scored> scored;
    for (const SlotCase& one : held_out) {
      result.held_out.push_back({one, {result.model.score(group, one.slot)}});
      scored.push_back({result.held_out.back().score, one.in_use});
    }
    // At the best threshold, since the paper's sign rule leaves most logons cold and Rouse does not use it.
    result.csag = best_csag(std::move(scored), options_.cost_ratio).csag;
    return result;
  }

  const History& history_;
  const TrainingSplit& split_;
  const BambooOptions& options_;
  std::vector<std::size_t> candidates_;
};

void calibrate_bamboo(const History& history, BambooTraining& training) {
  const auto for_each_slot = [&](auto visit) {
    for (std::size_t desktop = 0; desktop < history.size(); ++desktop) {
      const auto model = training.models.find(history[desktop].id);
      for (HeldOutSlot& slot : training.held_out_slots[desktop]) visit(model->second, slot);
    }
  };
  std::array<std::vector<CalibrationCase>, 2> cases;
  for_each_slot([&](const BambooModel& model, const HeldOutSlot& slot) {
    cases.at(slot.after_use).push_back({slot.score, model.usual.at(slot.after_use), slot.in_use});
  });
  const std::array calibrations{ScoreCalibration::fit(cases[0]), ScoreCalibration::fit(cases[1])};
  for (auto& [id, model] : training.models) model.calibrations = calibrations;
  for_each_slot(
      [](const BambooModel& model, HeldOutSlot& slot) { slot.margin = model.margin(slot.score, slot.after_use); });
}

}  // namespace

BambooTraining train_bamboo(const History& history, Time now, const BambooOptions& options) {
  const TrainingSplit split{history, now, options};
  const BambooTrainer trainer{history, split, options};
  BambooTraining training{.held_out = split.held_out};
  training.held_out_slots.resize(history.size());
  std::vector<std::optional<GroupResult>> results(history.size());
  for_each_index(
      history.size(), [&](std::size_t desktop) { results[desktop] = trainer.best_group(desktop); },
      options.on_progress);
  for (std::size_t desktop = 0; desktop < history.size(); ++desktop) {
    if (auto& best = results[desktop]) {
      training.models[history[desktop].id] = std::move(best->model);
      training.held_out_slots[desktop] = std::move(best->held_out);
    }
  }
  calibrate_bamboo(history, training);
  return training;
}

}  // namespace rouse
