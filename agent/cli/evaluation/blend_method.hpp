#pragma once

#include "models/evaluation/logon/logon_trial.hpp"

namespace rouse {

// The planner's own forecast, trained once. It speaks only of idle desktops, so one in session when a slot begins
// counts as certain to be in use.
CaseScores blend_case_scores(const LogonTrial& trial, const ShareDone& progress);

}  // namespace rouse
