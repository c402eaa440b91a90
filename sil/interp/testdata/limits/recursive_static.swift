func first() -> Int { Config.size + 1 }
enum Config { static let size = first() }
print(Config.size)
