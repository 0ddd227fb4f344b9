// Checks monitoring data against the symptom rules and the recorded symptoms.
#pragma once

#include "engine/check.hpp"
#include "engine/monitoring/history.hpp"

namespace sanwise::engine {

/// Which failure in the data is compared with what the knowledge base has recorded.
enum class Recognise : std::uint8_t { whole, present, never };

/// Reads the data into tables of an input that is not derived yet. From then on, `check` and
/// `predict` also apply the rules on such tables.
void add_monitoring(const Workspace& workspace, const HistoryOptions& options, const Site& site,
                    Loaded& input, Recognise which = Recognise::whole);
/// The same for data in memory.
void add_monitoring(const Workspace& workspace, std::vector<InputFile> files, const Site& site,
                    Loaded& input);

/// Applies only the rules on monitoring data. `config` is not derived yet, or null.
CheckResult check_health(const Workspace& workspace, const HistoryOptions& options,
                         const Loaded* config, Rules rules, const Site& site,
                         Recognise which = Recognise::whole);

/// Whether the absence of a finding means that all is well: the entity has readings, and the rule
/// did not call it unknown.
bool was_judged(const CheckResult& result, std::string_view rule, std::string_view entity);

} // namespace sanwise::engine
