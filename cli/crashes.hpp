// What the user is told when a plugin takes the process down.
#pragma once

namespace sanwise::cli {

/// From now on, a plugin that crashes, aborts or calls `exit`, on any thread, is named on standard
/// error, and the process ends with exit code 2. Other crashes take their usual course.
void report_plugin_crashes();

} // namespace sanwise::cli
