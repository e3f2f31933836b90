#include "agent/daemon/learner.hpp"

#include <utility>

#include "storage/flags.hpp"
#include "storage/models.hpp"

namespace rouse {
namespace {

constexpr Duration pause_after_failed_training = 1h;

}  // namespace

Learner::Learner(Context& context, Recorder& recorder)
    : context_(context), recorder_(recorder), planner_(std::make_unique<Planner>()) {
  context_.store.read(read_versions, [this](const Failure&, Versions versions) { versions_ = versions; });
  load(true);
}

Learner::Versions Learner::read_versions(Database& database) {
  const auto flags = read_flags(database);
  const auto flag = [&](Flag which) { return flags.at(static_cast<std::size_t>(which)); };
  return {flag(Flag::history_version), flag(Flag::forget_version), flag(Flag::models_version)};
}

void Learner::load(bool with_memory) {
  struct Stored {
    std::optional<std::string> models;
    std::optional<std::string> memory;
  };
  context_.store.read(
      [with_memory](Database& database) {
        return Stored{read_model(database, logon_models_name),
                      with_memory ? read_model(database, planner_memory_name) : std::nullopt};
      },
      [this](Failure failure, const Stored& found) {
        try {
          if (found.memory) planner_->recall(*found.memory);
          if (found.models) {
            planner_->adopt(*found.models);
            context_.journal.resolve(AlertKind::training_failed, nullptr);
          }
        } catch (const std::exception& error) {
          failure = error.what();
        }
        if (failure) {
          context_.journal.note(
              EventKind::notice, nullptr,
              "The stored logon models cannot be used (" + *failure + "). They will be trained again.");
          retry_at_ = context_.now().uptime;
        }
        has_loaded_ = true;
        context_.decide_soon();
      });
}

void Learner::follow_database() {
  context_.store.read(read_versions, [this](const Failure& failure, Versions versions) {
    if (failure) return;
    const Versions before = std::exchange(versions_, versions);
    if (versions.forget != before.forget) {
      planner_ = std::make_unique<Planner>();
      for (const DesktopPtr& desktop : context_.desktops) {
        desktop->sightings.erase_names();
        desktop->last_user.clear();
      }
    }
    if (versions.history != before.history) {
      stale_history_ = true;
      recorder_.reload();
    }
    if (versions.models != before.models) load(false);
  });
}

void Learner::history_replaced() {
  stale_history_ = false;
  planner_->history_replaced();
}

void Learner::train_if_due() {
  const Now now = context_.now();
  if (training_ || !is_ready() || stale_history_ || retry_at_ > now.uptime) return;
  auto job = planner_->training_job(recorder_.pool(now.time), std::exchange(retry_at_, std::nullopt).has_value());
  if (!job) return;
  training_ = true;
  context_.runtime.train("logons", std::move(*job),
                         [this, forget = versions_.forget](const Failure& failure, std::string models) {
                           training_ = false;
                           if (forget == versions_.forget) take_trained(failure, std::move(models));
                         });
}

void Learner::take_trained(Failure failure, std::string models) {
  try {
    if (!failure) planner_->adopt(models);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (failure) {
    retry_at_ = context_.now().uptime + pause_after_failed_training;
    return context_.journal.raise(AlertKind::training_failed, nullptr,
                                  "The logon models could not be trained: " + *failure);
  }
  context_.journal.resolve(AlertKind::training_failed, nullptr);
  context_.journal.note(EventKind::notice, nullptr, "The logon models were trained.");
  store(logon_models_name, std::move(models));
  store_memory();
  context_.decide_soon();
}

void Learner::store_memory() {
  if (is_ready()) store(planner_memory_name, planner_->memory());
}

// A user may have been erased since these bytes were made.
void Learner::store(const char* name, std::string bytes) {
  context_.store.write([name, bytes = std::move(bytes), forget = versions_.forget](Database& database) {
    if (read_flag(database, Flag::forget_version) == forget) write_model(database, name, bytes);
  });
}

}  // namespace rouse
