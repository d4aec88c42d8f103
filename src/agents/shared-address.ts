interface Tenant {
  /** Gives the address up. */
  leave(): Promise<void>;
}

/** A service and its unguarded form listen at one address, so they take turns, in the order in which trials ask. */
export class SharedAddress {
  private tenant?: Tenant;
  private readonly uses = new Set<Promise<void>>();
  private line: Promise<void> = Promise.resolve();

  /** Resolves once the address is this tenant's. It stays so at least until `use` has settled. */
  take(tenant: Tenant, use: Promise<void>): Promise<void> {
    this.line = this.line.then(async () => {
      if (this.tenant !== tenant) {
        await Promise.all(this.uses);
        await this.tenant?.leave();
        this.tenant = tenant;
      }
      this.uses.add(use);
      void use.then(() => this.uses.delete(use));
    });
    return this.line;
  }
}
