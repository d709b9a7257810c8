int limit = 2000000000i

//limit = 3000000000i           // @fail:parse
//limit = limit.intdiv(0)       // @fail

assert limit != 0
println "the limit is $limit"
