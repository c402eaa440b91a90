// Calls on the elements of collections, and assignments that fire only some observers.
final class Part {
    let name: String
    init(_ name: String) { self.name = name }
    func report() { print(name, "among", parts.count) }
    deinit { print("release", name) }
}
var parts: [Int: Part] = [:]
parts[1] = Part("one")
parts[1]?.report()
parts[2, default: Part("spare")].report()
var old = parts.updateValue(Part("uno"), forKey: 1)
print("replaced", old!.name)
old = nil
parts.removeAll()

func replace(_ part: inout Part) { part = Part("new"); print("replaced") }
var row = [Part("a"), Part("bb")]
var short = row.filter { $0.name.count == 1 }
replace(&row[1])
row.removeAll()
print(short.count)
short = []

class Dial {
    var level = 0 { didSet { print("dial", level) } }
    lazy var knob = Part("default")
}
final class SafeDial: Dial {
    override var level: Int { didSet { print("safe", level); if level > 9 { level = 9 } } }
    override var knob: Part { didSet { print("knob", knob.name) } }
    override init() { super.init(); level = 1 }
}
var dial: Dial? = SafeDial()
dial!.level = 11
replace(&dial!.knob)
dial = nil
print("done")
