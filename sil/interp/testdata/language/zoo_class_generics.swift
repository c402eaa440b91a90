class Animal: Hashable, CustomStringConvertible { let name: String; required init(name: String) { self.name = name }
    var description: String { "\(type(of: self)) \(name)" }
    class func make(_ n: String) -> Self { self.init(name: n) }
    func twin() -> Animal? { nil }
    static func == (a: Animal, b: Animal) -> Bool { a === b }
    func hash(into h: inout Hasher) { h.combine(ObjectIdentifier(self)) } }
class Emu: Animal { override func twin() -> Emu { Emu(name: name + "2") }; override var description: String { super.description + "!" } }
class Pen<A: Animal> { var animals: [A] = []; func add(_ n: String) { animals.append(A.make(n)) }; func each<R>(_ f: (A) -> R) -> [R] { animals.map(f) } }
final class Aviary: Pen<Emu> { override func add(_ n: String) { super.add(n.lowercased()) } }
let p: Pen<Emu> = Aviary(); p.add("ED"); let all: [Animal] = p.animals
print(all, all[0].twin() as Any, p.each { $0.twin().name }, [all[0]: 1][all[0]]!, p, Pen<Animal>())
protocol Store<Item> { associatedtype Item; func get() -> Item }
struct One: Store { func get() -> Int { 1 } }
let s: any Store<Int> = One(); print(s.get() + 1)
