enum Spice: Int, CaseIterable { case cumin = 1, mace, clove = 7 }
enum Shelf: String { case top, low = "bottom" }
enum Mark: Character { case tick = "v", cross = "x" }
enum Order { case jar(Spice, grams: Double), refill(String), nothing }
enum Heat: Comparable { case mild, warm(Int), fierce }
print(Spice.allCases, Spice.allCases.map { $0.rawValue }, Spice(rawValue: 3) as Any, Shelf(rawValue: "bottom")!, Mark.tick.rawValue)
for o in [Order.jar(.mace, grams: 2.5), .refill("salt"), .nothing] {
    if case let .jar(s, g) = o { print(s, g) } else { print(o) }
}
print([Heat.fierce, .warm(2), .mild, .warm(1)].sorted(), Shelf.top == .low, Shelf.top != .low)
var stock: [Spice: Int] = [.cumin: 1]; stock[.cumin]! += 2; print(stock)
