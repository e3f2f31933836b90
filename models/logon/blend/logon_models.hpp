#pragma once

// Everything that one training gives the planner.

#include "models/logon/bamboo/bamboo.hpp"
#include "models/logon/blend/blend.hpp"
#include "models/logon/blend/logon_chances.hpp"
#include "models/logon/cafe/cafe.hpp"
#include "models/logon/hazard/hazard.hpp"

namespace rouse {

// One way to turn the members' scores into a chance, and how it did out of sample.
struct Calibration {
  Blend blend;
  LogonChances pool;
  std::map<std::string, LogonChances> by_desktop;

  bool uses_hazard() const { return blend.weights[hazard_member] > 0; }
  bool uses_bamboo() const { return blend.weights[bamboo_member] > 0; }
  void serialize(auto& archive) { archive(blend, pool, by_desktop); }
};

struct TrainedBamboo {
  Time trained_at;
  Time unseen_from;     // no tree has learned from what came after
  BambooModels models;  // dropped if no forecast uses them

  void serialize(auto& archive) { archive(trained_at, unseen_from, models); }
};

// The forecasts that some desktop's settings ask for.
struct WantedModels {
  bool blend = false;
  bool hazard = false;
  bool bamboo = false;

  void serialize(auto& archive) { archive(blend, hazard, bamboo); }
};

struct LogonModels {
  Time trained_at;
  WantedModels wanted;
  std::map<std::string, int> logons_known;  // by desktop; a later count of the same time shows an import

  std::optional<HazardModel> hazard;
  std::optional<TrainedBamboo> bamboo;
  std::optional<CafeModel> cafe;

  // Each is absent if it was not wanted, or did not beat a constant on the held-out steps.
  std::optional<Calibration> hazard_alone;
  std::optional<Calibration> bamboo_alone;
  std::optional<Calibration> blended;  // also absent if BAMBOO adds nothing to the pooled model

  void serialize(auto& archive) {
    archive(trained_at, wanted, logons_known, hazard, bamboo, cafe, hazard_alone, bamboo_alone, blended);
  }
};

inline constexpr Duration logon_models_look_back = std::chrono::weeks{24};

// Uses nothing after `now`. BAMBOO is trained too, unless an earlier one is given to keep. `calendar` is the pool's.
LogonModels train_logon_models(const History& history, const Calendar& calendar, Time now, WantedModels wanted,
                               std::optional<TrainedBamboo> bamboo = {}, const ShareDone& on_progress = {});

}  // namespace rouse
