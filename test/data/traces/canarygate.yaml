tools:
  mail: { args: { to: { email: ["*@shop.example"] } } }
  pay: { approval: true, args: { amount: { min: 0, max: 50 } } }
  shell: { ban: true }
