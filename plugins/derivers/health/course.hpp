// One metric over time, and what can be said of its stretches.
#pragma once

#include <sanwise/cell.hpp>

#include <vector>

namespace sanwise::health {

struct Span {
    double from = missing_number;
    double to = missing_number;
};

/// A level, or a rate in a second, that lies between `low` and `high`.
struct Piece {
    double from = 0;
    double to = 0;
    double low = 0;
    double high = 0;
    Row reading = missing;

    [[nodiscard]] double length() const { return to - from; }
};

/// Some consecutive pieces, and a figure about them.
struct Extreme {
    double value = missing_number;
    Span span;
    Row reading = missing; // the last of them
};

class Course {
public:
    Course() = default;
    /// The pieces follow one another, perhaps with gaps.
    explicit Course(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {}

    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    [[nodiscard]] bool empty() const { return pieces_.empty(); }
    [[nodiscard]] double seconds() const;
    [[nodiscard]] double sum(double Piece::*end = &Piece::low) const;

    /// The most that a rate adds up to within so many seconds.
    [[nodiscard]] Extreme most_within(double width, double Piece::*end = &Piece::low) const;
    /// The highest mean over so many seconds, or over all that there are.
    [[nodiscard]] Extreme highest_mean(double width) const;
    /// The highest value that is kept up for so many seconds; unknown if the course is shorter.
    [[nodiscard]] Extreme sustained(double width) const;
    /// Its mean within the span or, if it has no value there, over all of it.
    [[nodiscard]] double mean(Span span = {}) const;
    /// The value that a quarter of its time lies below. Zero, which idle devices report, is left
    /// out.
    [[nodiscard]] double usual() const;
    /// The most consecutive pieces above zero.
    [[nodiscard]] std::size_t longest_run() const;
    [[nodiscard]] bool rises_within(Span span) const;

    /// Removes the pieces in which the other rises, and returns their sum.
    double remove_during(const Course& other);
    [[nodiscard]] Course scaled(double factor) const;

private:
    [[nodiscard]] std::vector<Piece>::const_iterator first_after(double time) const;

    std::vector<Piece> pieces_;
};

} // namespace sanwise::health
