// Sets own their members, option sets are their bits, and accents compare as one letter.
final class Guest: Hashable {
    let seat: Int, name: String
    init(_ seat: Int, _ name: String) { self.seat = seat; self.name = name }
    static func == (a: Guest, b: Guest) -> Bool { a.seat == b.seat }
    func hash(into hasher: inout Hasher) { hasher.combine(seat) }
    deinit { print(name, "leaves") }
}
func party() {
    var guests: Set = [Guest(1, "first")]
    print(guests.insert(Guest(1, "second")).memberAfterInsert.name)
    guests.update(with: Guest(1, "third"))
    let copy = guests
    guests.formUnion([Guest(2, "fourth")])
    guests.remove(Guest(2, "fifth"))
    guests.removeAll()
    for guest in copy { print(guest.name) }
}
party()

let odd: Set = [1, 3, 5], prime = Set([2, 3, 5, 5])
print([odd.union(prime), odd.intersection(prime), odd.subtracting(prime), odd.symmetricDifference(prime)].map { $0.sorted() })
print([odd.isSubset(of: odd), odd.isStrictSubset(of: odd), odd.isStrictSuperset(of: [1]), odd.isDisjoint(with: prime), odd.contains(2), odd == [5, 3, 1]])
print(odd.filter { $0 < 2 }, [Set(["a"])], Set([odd, [5, 3, 1]]).count, (Set([1]) as Set<Int?>).count)

struct Sides: OptionSet {
    let rawValue: UInt8
    static let left = Sides(rawValue: 1), top = Sides(rawValue: 128)
}
var sides: Sides = []
print(sides.isEmpty, sides.insert(.top), sides.contains([.left, .top]), sides.union(.left), sides.remove([.left, .top]) as Any, sides)

for (key, value) in ["b": 1, "b": 2] as KeyValuePairs { print(key, value) }
let cafe = "cafe\u{301}"
print([cafe == "caf\u{E9}", cafe < "caff", cafe.hasPrefix("cafe"), Set([cafe]).contains("caf\u{E9}")])
print(Array("a\u{E9}\u{1F436}".unicodeScalars), [-Double.nan, .nan])
let signed = Double("-nan")!
print(signed, -signed, signed.description, Double("0x1.8")!, [["a": 1].keys])
