#include "engine/health/recurrences.hpp"

#include "engine/monitoring/recall.hpp"
#include "knowledge-base/incidents.hpp"
#include "knowledge-base/symptoms.hpp"

#include <fmt/core.h>

namespace sanwise::engine {

void add_recurrences(const Workspace& workspace, Periods& periods, const HistoryOptions& options,
                     Recognise which, Snapshot& snapshot) {
    auto base = which == Recognise::never ? std::nullopt
                                          : kb::KnowledgeBase::open(workspace.knowledge_base());
    Table& table = snapshot.add("recognition");
    const bool has_baseline = base && !kb::read_baselines(*base).empty();
    if (!base || (!has_baseline && kb::count_symptoms(*base) == 0)) {
        return;
    }
    History history = make_history(periods, options, Constants::keep);
    const Recognition found =
        recognise(workspace, history,
                  {.focus = which == Recognise::present ? Focus::present : Focus::whole, .top = 1});
    const SymptomMatch match = found.known() ? found.matches.front() : SymptomMatch();
    static constexpr std::array verdicts{"healthy", "recurrence", "unseen", "unknown"};
    table.add("proposed", SANWISE_BOOLEAN);
    table.add("has_baseline", SANWISE_BOOLEAN);
    snapshot.add_row("recognition", {snapshot.symbols.intern(history.files[0]), 0},
                     {{"id", found.known() ? fmt::format("symptom-{}", match.symptom) : "state"},
                      {"verdict", verdicts.at(static_cast<std::size_t>(found.verdict))},
                      {"reason", found.reason},
                      {"cause", match.cause},
                      {"fix", match.fix},
                      {"component", found.component},
                      {"proposed", match.proposed ? "true" : "false"},
                      {"has_baseline", has_baseline ? "true" : "false"}});
    if (found.known()) {
        table.add("seen", SANWISE_NUMBER).numbers.back() = static_cast<double>(match.seen);
        table.add("similarity", SANWISE_NUMBER).numbers.back() = match.similarity;
    }
}

} // namespace sanwise::engine
