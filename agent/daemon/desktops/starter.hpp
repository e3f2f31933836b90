#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// Starts stopped desktops, never onto changed disks, and sees each through until its guest is ready.
class Starter {
 public:
  using OnReady = std::function<void(const Desktop&, Duration since_start)>;

  Starter(Context& context, OnReady on_ready) : context_(context), on_ready_(std::move(on_ready)) {}

  void start(const DesktopPtr& desktop, const Decision& decision);
  // For a guest that is running again, whoever started it. After a restore this sets its clock.
  void await_guest(const DesktopPtr& desktop, Started how);
  // Checks a saved desktop's stamp now and then, so that the admin hears of a change before the user does.
  void check_stamp(const DesktopPtr& desktop);

 private:
  void fail(Desktop& desktop, const std::string& cause);
  void refuse(Desktop& desktop, const std::string& cause);
  void ask_guest(const DesktopPtr& desktop, Started how, Uptime since);
  void finish(Desktop& desktop);

  Context& context_;
  OnReady on_ready_;
};

// Ends a wake request, and tells those who wait for it.
void answer_wake(Desktop& desktop, const Failure& failure);

}  // namespace rouse
