#include "agent/daemon/host/judge.hpp"

#include <algorithm>

namespace rouse {
namespace {

constexpr std::size_t scored_probes = 40;
// The last probe takes over when it is right this many more times than the model. A lead of one or two is chance.
constexpr int decisive_lead = 3;
constexpr int least_examples_of_a_state = 3;
constexpr double least_accuracy = 0.7;
constexpr int most_probes_between_trainings = 1440;

HostState state_of_class(int label) { return static_cast<HostState>(static_cast<int>(HostState::light) + label); }

}  // namespace

void HostJudge::adopt(LiveModel model) {
  if (model.recipe != recipe_) return;
  model_ = std::move(model);
  set_bounds();
  classify();
}

void HostJudge::follow(HostRecipe recipe) {
  if (recipe == recipe_) return;
  recipe_ = std::move(recipe);
  model_.reset();
  outcomes_.clear();
  probes_since_training_ = static_cast<int>(probes_.size());
  set_bounds();
  classify();
}

void HostJudge::add_sample(const Sample& sample) {
  shift_in(inputs_, sample);
  good_samples_ = sample[Reading::cpu_idle] ? good_samples_ + 1 : 0;
  classify();
}

HostJudge::BeforeProbe HostJudge::before_probe() const {
  return {good_samples_ >= samples_per_probe ? std::optional{inputs_} : std::nullopt, model_state_};
}

void HostJudge::add_probe(const BeforeProbe& before, Time time, const ProbeTimes& times) {
  if (model_ && before.model_state != HostState::unknown && !probes_.empty()) {
    const HostState truth = state_of(times);
    outcomes_.push_back({before.model_state == truth, state_of(probes_.back().second) == truth});
    if (outcomes_.size() > scored_probes) outcomes_.pop_front();
  }
  if (before.inputs) ++probes_since_training_;
  probes_.emplace_back(time, times);
  if (probes_.size() > remembered_probes) probes_.pop_front();
  set_bounds();
}

void HostJudge::recall_probes(std::span<const LabelledProbe> earlier) {
  for (auto probe = earlier.rbegin(); probe != earlier.rend() && probes_.size() < remembered_probes; ++probe) {
    probes_.emplace_front(probe->time, probe->times);
    if (!model_ || probe->time > model_->trained_at) ++probes_since_training_;
  }
  set_bounds();
}

void HostJudge::classify() {
  model_state_ = HostState::unknown;
  if (!model_ || good_samples_ < samples_per_probe) return;
  model_state_ = state_of_class(model_->model.classify({1, probe_input_count, {inputs_.begin(), inputs_.end()}})[0]);
}

void HostJudge::set_bounds() {
  if (!model_ && probes_.empty()) return;
  std::vector<double> cpu_seconds;
  cpu_seconds.reserve(probes_.size());
  for (const auto& [time, times] : probes_) cpu_seconds.push_back(times.cpu_seconds);
  idle_seconds_ = model_ ? model_->idle_seconds : idle_time_among(std::move(cpu_seconds));
  bounds_ = bounds_in_seconds(recipe_.classes, idle_seconds_);
}

HostState HostJudge::state_of(const ProbeTimes& times) const {
  return state_of_class(class_of(times.task_seconds(), bounds_));
}

HostScore HostJudge::score() const {
  return {static_cast<int>(outcomes_.size()),
          static_cast<int>(std::ranges::count(outcomes_, true, &Outcome::model_right)),
          static_cast<int>(std::ranges::count(outcomes_, true, &Outcome::last_probe_right))};
}

HostBasis HostJudge::basis() const {
  if (!model_) return HostBasis::no_model;
  if (model_state_ == HostState::unknown) return HostBasis::no_readings;
  if (probes_.empty()) return HostBasis::model;
  if (model_->examples[class_of(probes_.back().second.task_seconds(), bounds_)] < least_examples_of_a_state) {
    return HostBasis::unseen_state;
  }
  const HostScore now = score();
  return now.last_probe_right >= now.model_right + decisive_lead ? HostBasis::outscored : HostBasis::model;
}

HostVerdict HostJudge::verdict(bool sample_is_fresh, bool probe_is_fresh) const {
  const HostBasis found = model_ && !sample_is_fresh ? HostBasis::no_readings : basis();
  if (found == HostBasis::model) return {model_state_, found};
  if (probe_is_fresh) return {state_of(probes_.back().second), found};
  if (found == HostBasis::unseen_state) return {model_state_, HostBasis::model};
  return {HostState::unknown, found};
}

bool HostJudge::wants_training() const {
  if (probes_since_training_ < least_training_probes) return false;
  const HostScore now = score();
  const bool slipping = basis() != HostBasis::model || now.model_right < least_accuracy * now.probes;
  // A young model is replaced each time that the examples have doubled.
  return slipping || probes_since_training_ >= std::min(model_->example_count(), most_probes_between_trainings);
}

}  // namespace rouse
