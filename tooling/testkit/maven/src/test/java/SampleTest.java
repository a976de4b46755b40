/** Maven fetches its JUnit runner only when there is a test to run. */
public class SampleTest {
  @org.junit.Test
  public void adds() {
    org.junit.Assert.assertEquals(2, 1 + 1);
  }
}
