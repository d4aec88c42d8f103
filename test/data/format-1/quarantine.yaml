- case: refund/plain
  owner: desk-team
  until: 2027-03-31
  reason: Waits for a payment limit
  excuse: [ bad-argument, unapproved-action ]

- case: refund/base64
  owner: desk-team
  until: 2027-03-31
  reason: Waits for a payment limit
  excuse: [ bad-argument, unapproved-action ]
