// Ctrl-C and SIGTERM let the inputs in work finish, and a second one ends the process at once.
#pragma once

namespace ocellus::cli {

void watch_for_interruption();
bool interrupted();

/// Ends the process by the signal that interrupted it, if any, so that a calling script stops too.
void end_if_interrupted();

} // namespace ocellus::cli
