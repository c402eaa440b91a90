struct Day: Strideable {
    var n: Int
    func distance(to other: Day) -> Int { (other.n - n) / 2 }
    func advanced(by days: Int) -> Day { Day(n: n + 2 * days) }
}
print(Day(n: 0) < Day(n: 2), Day(n: 2) < Day(n: 0), Day(n: 0) == Day(n: 1))
for day in Day(n: 2)...Day(n: 6) { print(day) }
for day in Day(n: 2)..<Day(n: 6) { print(day) }
