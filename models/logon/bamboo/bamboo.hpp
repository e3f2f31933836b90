#pragma once

// BAMBOO (Fan et al., IJCAI 2021): for each desktop, a model of whether a half-hour slot will be in use.

#include <map>
#include <optional>
#include <string>

#include "models/logon/bamboo/balanced_boosting.hpp"
#include "models/logon/bamboo/calibration.hpp"
#include "models/parallel/cores.hpp"

namespace rouse {

struct BambooOptions {
  int group_size = 2;            // n
  int groups = 3;                // R
  int rounds = 30;               // I
  double balance = 0.8;          // ν
  double candidate_share = 0.5;  // ζ
  double cost_ratio = 200;       // b/a, in the CSAG that chooses among the groups

  Duration learned = std::chrono::weeks{24};  // with the held-out part
  Duration look_back = 3600 * slot_length;    // of the features; at most a quarter of the history
  std::optional<Time> held_out_from;          // by default the last two weeks, or the last quarter of a short history
  int steady_slots = 700;                     // see make_bags
  TreeOptions trees{.trees = 3, .leaves = 6, .rate = 0.3F, .min_leaf_rows = 20, .l2 = 10};
  std::uint64_t seed = 1;

  std::function<InstanceLearner(const Bags&, const TreeOptions&)> learner = tree_learner;
  ShareDone on_progress;
};

// One desktop's.
struct BambooModel {
  std::vector<std::string> supporters;  // by DesktopHistory::id
  SoupFeatures features;
  BagBooster booster;
  std::array<float, 2> usual{};  // CalibrationCase::usual after an idle slot, and after one in use
  std::array<ScoreCalibration, 2> calibrations;

  float score(const UserGroup& group, SlotNumber slot) const;
  float margin(float score, bool after_use) const {
    return static_cast<float>(calibrations.at(after_use).margin(score, usual.at(after_use)));
  }
  void serialize(auto& archive) { archive(supporters, features, booster, usual, calibrations); }
};

// By DesktopHistory::id. A desktop with no known slot before the held-out time has none.
using BambooModels = std::map<std::string, BambooModel>;

struct BambooScore {
  float score = 0;   // from −1 to 1; the paper's rule is its sign
  float margin = 0;  // the calibrated log-odds that the slot is in use

  double chance() const { return chance_of_margin(margin); }
};

// No tree has learned from it, but it had its part in the choice of group and in the calibration.
struct HeldOutSlot : SlotCase, BambooScore {};

struct BambooTraining {
  BambooModels models;
  Interval held_out;
  std::vector<std::vector<HeldOutSlot>> held_out_slots;  // for each desktop of the history, in order of time
};

// Uses nothing after `now`. The same input gives the same models.
BambooTraining train_bamboo(const History& history, Time now, const BambooOptions& options = {});

// One desktop's scores from what is known at `now`, and on the assumption that nobody comes after it. Making one takes
// tens of microseconds and a score about one, so keep it until the desktop or a supporter is next in use. It refers to
// the model, but not to the history. The states of a supporter that has left the history are unknown.
class BambooForecast {
 public:
  // It can score slots from `earliest` on, which by default is `now`.
  BambooForecast(const BambooModel& model, const History& history, std::size_t desktop, Time now,
                 std::optional<Time> earliest = {});

  // For the slot that holds `time`, from the slots before that one.
  BambooScore at(Time time) const;

 private:
  const BambooModel* model_;
  std::vector<SlotStates> members_;
};

}  // namespace rouse
