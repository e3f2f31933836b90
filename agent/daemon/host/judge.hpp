#pragma once

#include <deque>

#include "agent/daemon/host/live_model.hpp"
#include "models/values/host_load.hpp"

namespace rouse {

// Of the latest probes, how many the model foretold, and how many the probe before did.
struct HostScore {
  int probes = 0;
  int model_right = 0;
  int last_probe_right = 0;
};

enum class HostBasis {
  model,
  no_model,      // this and the following: the last probe decides, if it is fresh
  no_readings,   // the model lacks the CPU's
  unseen_state,  // the last probe found a state that the model has hardly met
  outscored,     // the last probe has lately been the better guide
};

struct HostVerdict {
  HostState state = HostState::unknown;
  HostBasis basis = HostBasis::no_model;
};

// Says what state the host is in, checks the model against each probe, and says when to train. It has no clock and
// does no I/O.
class HostJudge {
 public:
  static constexpr std::size_t remembered_probes = 120;

  explicit HostJudge(HostRecipe recipe) : recipe_(std::move(recipe)) {}

  // A model of another recipe is ignored. The score carries over: it is the score of the way that models are made
  // here, and a new one must earn back what its forerunner lost.
  void adopt(LiveModel model);
  // Drops the model and its score, if the recipe is a new one.
  void follow(HostRecipe recipe);

  void add_sample(const Sample& sample);
  // Taken as a probe begins, and given back with its times.
  struct BeforeProbe {
    std::optional<ProbeInputs> inputs;  // absent without three good samples in a row
    HostState model_state;
  };
  BeforeProbe before_probe() const;
  void add_probe(const BeforeProbe& before, Time time, const ProbeTimes& times);
  // Those from before a restart, oldest first. Adopt the stored model before this.
  void recall_probes(std::span<const LabelledProbe> earlier);
  void note_training() { probes_since_training_ = 0; }

  HostVerdict verdict(bool sample_is_fresh, bool probe_is_fresh) const;
  bool wants_training() const;

  const HostRecipe& recipe() const { return recipe_; }
  const std::optional<LiveModel>& model() const { return model_; }
  HostState model_state() const { return model_state_; }
  HostState state_of(const ProbeTimes& times) const;
  HostScore score() const;
  const std::deque<std::pair<Time, ProbeTimes>>& probes() const { return probes_; }
  // These two are 0 and empty before the first probe or model.
  double idle_seconds() const { return idle_seconds_; }
  const std::vector<double>& bounds() const { return bounds_; }

 private:
  struct Outcome {
    bool model_right;
    bool last_probe_right;
  };

  void classify();
  void set_bounds();
  HostBasis basis() const;

  HostRecipe recipe_;
  std::optional<LiveModel> model_;
  ProbeInputs inputs_{};
  std::size_t good_samples_ = 0;  // in a row
  HostState model_state_ = HostState::unknown;
  std::deque<std::pair<Time, ProbeTimes>> probes_;
  std::deque<Outcome> outcomes_;
  int probes_since_training_ = 0;
  double idle_seconds_ = 0;
  std::vector<double> bounds_;
};

}  // namespace rouse
