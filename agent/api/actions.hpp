#pragma once

// The API's requests that change something.

#include "agent/api/http/message.hpp"
#include "agent/api/tokens.hpp"
#include "agent/api/views.hpp"

namespace rouse {

struct Call {
  Daemon& daemon;
  Tokens& tokens;
  const Request& request;
  const Caller& caller;
  DesktopPtr desktop;  // the one in the path, if any
  const Responder& respond;
};

void post_wake(const Call& call);
void post_hold(const Call& call);
void delete_hold(const Call& call);
void post_presence(const Call& call);
void post_recover(const Call& call);
void post_token(const Call& call);
void post_pause(const Call& call);
void post_resume(const Call& call);
void post_release(const Call& call);
void post_train(const Call& call);

}  // namespace rouse
