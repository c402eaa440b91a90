let departures = [(hour: 6, seats: 0), (hour: 9, seats: 12), (hour: 23, seats: 3)]
outer: for d in departures {
    switch d {
    case (_, 0): print("\(d.hour): full"); continue outer
    case (let h, 1..<5) where h > 20: print("late and nearly full"); fallthrough
    case (0...5, _): print("night fare")
    case let (h, s): print(h, "has", s)
    }
}
var n = 27, steps = 0
repeat { n = n % 2 == 0 ? n / 2 : 3 * n + 1; steps += 1 } while n != 1
print(steps)
for case let x? in [1, nil, 3] { print(x) }
let deck = if steps > 100 { "upper" } else { "lower" }
print(deck, departures)
