// A protocol that both structs and classes adopt, AnyHashable, and errors that are stored.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
protocol Holder { var label: String { get }; mutating func refill(_ name: String) }
struct Tray: Holder {
    var part: Part
    var label: String { "tray of " + part.name }
    mutating func refill(_ name: String) { part = Part(name); print("refilled") }
}
final class Shelf: Holder, Hashable, Error, @unchecked Sendable {
    var part: Part
    init(_ name: String) { part = Part(name) }
    var label: String { "shelf of " + part.name }
    func refill(_ name: String) { part = Part(name); print("refilled") }
    static func == (a: Shelf, b: Shelf) -> Bool { a.label == b.label }
    func hash(into hasher: inout Hasher) { hasher.combine(label) }
}
var things: [Any] = [Tray(part: Part("nuts")), 1, Shelf("bolts")]
var holders: [Holder] = []
for thing in things { if let holder = thing as? Holder { holders.append(holder) } }
things = []
var copies = holders
for i in 0..<2 { holders[i].refill("pins") }
for i in 0..<2 { print(holders[i].label, "and", copies[i].label) }
copies = []
holders[0].refill("tacks")
holders = []

var counts: [AnyHashable: Int] = [:]
func count(_ key: AnyHashable) { counts[key, default: 0] += 1 }
count(1); count("1"); count(1); count(Shelf("keys")); count(Shelf("keys"))
print(counts.count, counts[1]!)
counts = [:]

struct Jam: Error { let part: Part }
final class Log<T> { var first: T?; var last: Error? }
func run(_ jams: Bool) throws { if jams { throw Jam(part: Part("jam")) } else { throw Shelf("thrown") } }
var log: Log<Error>? = Log()
do { try run(true) } catch { log!.first = error }
do { try run(false) } catch { log!.last = error }
print((log!.first as! Jam).part.name, "and", (log!.last as! Shelf).label)
log = nil
print("done")
