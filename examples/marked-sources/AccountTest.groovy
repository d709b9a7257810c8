// This form of the import compiles on 2.4 too, where GroovyTestCase is in another package.
import groovy.test.*

class AccountTest extends GroovyTestCase {

    void testDeposit() {
        BigDecimal balance = 10.50
        //balance += 0                  // @pass
        //balance = new Money(balance)  // @fail:parse there is no such class
        //balance -= 1                  // @fail
        //balance.withdraw(1)           // @fail there is no such method
        assertEquals(12.00, balance + 1.50)
    }

}
