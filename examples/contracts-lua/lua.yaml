name: lua
fields: {op: text}
formats: {contracts: {}}
