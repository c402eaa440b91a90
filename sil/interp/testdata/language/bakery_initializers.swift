class Food { var name: String; init(name: String) { self.name = name }; convenience init() { self.init(name: "?") } }
class Batch: Food { var count: Int
    init(name: String, count: Int) { self.count = count; super.init(name: name) }
    override convenience init(name: String) { self.init(name: name, count: 1) } }
class Line: Batch { var sold = false; var text: String { "\(count) x \(name)" + (sold ? " ✔" : " ✘") } }
let list = [Line(), Line(name: "bun"), Line(name: "tart", count: 6)]; list[0].sold = true
list.forEach { print($0.text) }
struct Oven { var heat: Double; init(celsius c: Double) { heat = c }; init(kelvin k: Double) { self.init(celsius: k - 273.15) }
    init?(dial: String) { guard let d = Double(dial) else { return nil }; heat = d } }
print(Oven(kelvin: 473.15), Oven(dial: "hot") as Any, Oven(dial: "180")!)
struct Tray { let slots: [Bool] = { var s: [Bool] = []; for i in 1...4 { s.append(i % 2 == 0) }; return s }() }
print(Tray().slots, Int(exactly: 3.0) as Any, Int(exactly: 3.1) as Any)
