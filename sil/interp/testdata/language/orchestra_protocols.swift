protocol Named { var name: String { get } }
protocol Player: Named { var volume: Int { get set }; mutating func tune(); init(name: String) }
extension Player { mutating func tune() { volume += 1 }; func bow() -> String { "\(name) bows" } }
protocol Aged { var age: Int { get } }
struct Oboe: Player, Aged { let name: String; var volume = 3; var age: Int { 80 }; init(name: String) { self.name = name } }
class Tuba: Player { let name: String; var volume = 9; required init(name: String) { self.name = name }; func tune() { volume -= 2 } }
class Sousaphone: Tuba { override func tune() { super.tune(); volume *= 2 } }
let kinds: [any Player.Type] = [Oboe.self, Tuba.self, Sousaphone.self]
var band = kinds.map { $0.init(name: "\($0)") }
for i in band.indices { band[i].tune(); band[i].volume += 10 }
for p in band { print(p.bow(), p.volume, p is Aged, (p as? Named & Aged)?.age ?? -1) }
extension Array where Element == any Player { var loudest: Int { map { $0.volume }.max() ?? 0 } }
print(band.loudest)
