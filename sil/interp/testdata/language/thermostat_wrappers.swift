@propertyWrapper struct Clamped<T: Comparable> {
    private var value: T; let range: ClosedRange<T>; private(set) var projectedValue = false
    init(wrappedValue: T, _ range: ClosedRange<T>) { self.range = range; value = min(max(wrappedValue, range.lowerBound), range.upperBound) }
    var wrappedValue: T { get { value } set { projectedValue = !range.contains(newValue); value = min(max(newValue, range.lowerBound), range.upperBound) } }
}
struct Thermostat { @Clamped(5...30) var target = 50; static var made = 0 { didSet { print("made", made) } }
    var log = "" { willSet { print("will", newValue) } didSet { print("was", oldValue) } } }
var t = Thermostat(); print(t.target); t.target = 2; print(t.target, t.$target); t.log += "x"; Thermostat.made += 1
func local() { @Clamped(0.0...1.0) var level = 0.5; level += 2; print(level, $level) }
local()
