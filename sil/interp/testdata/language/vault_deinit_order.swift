class Vault { static var coins = 100; static func lend(_ n: Int) -> Int { let k = min(n, coins); coins -= k; return k }; class var label: String { "vault" } }
class Annex: Vault { override class var label: String { super.label + " annex" }; func me() -> Self { print(Self.label); return self } }
class Player { var purse: Int; unowned var rival: Player?; init(_ n: Int) { purse = Vault.lend(n) }; deinit { Vault.coins += purse; print("back", purse) } }
var a: Player? = Player(70), b: Player? = Player(70); a!.rival = b; print(a!.rival!.purse, Vault.coins)
(a, b) = (b, a); b = nil; a = nil; print(Vault.coins, type(of: Annex().me()))
class Country { var capital: City!; init() { capital = City(self) }; deinit { print("country") } }
class City { unowned let country: Country; init(_ c: Country) { country = c }; deinit { print("city") } }
do { let c = Country(); print(c.capital.country === c) }
