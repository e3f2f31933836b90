#pragma once

#include "agent/daemon/records/recorder.hpp"

namespace rouse {

// Keeps the planner's models trained and stored, and follows what other processes do to the database.
class Learner {
 public:
  Learner(Context& context, Recorder& recorder);

  Planner& planner() { return *planner_; }
  const Planner& planner() const { return *planner_; }
  // Whether the stored models and history have been read, so that a plan rests on them.
  bool is_ready() const { return has_loaded_ && recorder_.has_loaded(); }
  bool is_training() const { return training_; }

  void follow_database();
  void history_replaced();
  void train_if_due();
  void store_memory();

 private:
  struct Versions {
    std::int64_t history = 0;
    std::int64_t forget = 0;
    std::int64_t models = 0;
  };
  static Versions read_versions(Database& database);

  void load(bool with_memory);
  void take_trained(Failure failure, std::string models);
  void store(const char* name, std::string bytes);

  Context& context_;
  Recorder& recorder_;
  std::unique_ptr<Planner> planner_;
  Versions versions_;
  bool has_loaded_ = false;
  bool stale_history_ = false;
  bool training_ = false;
  std::optional<Uptime> retry_at_;
};

}  // namespace rouse
